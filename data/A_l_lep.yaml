title: LEP tau polarisation with lepton universality
reference: LEP and SLD, Phys. Rept. 427 (2006) 257, arXiv:hep-ex/0509008
contains: [LEP tau polarisation]
measurements:
  - {observable: A_l, label: lep, value: 0.1465, error: 0.0033}
