title: Effective angle, LEP and SLD average
reference: LEP and SLD, Phys. Rept. 427 (2006) 257, arXiv:hep-ex/0509008
note: It is derived from the Z-pole asymmetries.
contains:
  - LEP lepton AFB
  - LEP tau polarisation
  - SLD lepton asymmetries
  - LEP AFB_b
  - LEP AFB_c
  - LEP Q_FB
measurements:
  - {observable: sin2_l, value: 0.23153, error: 0.00016}
