title: SLD lepton asymmetries by flavour
reference: LEP and SLD, Phys. Rept. 427 (2006) 257, arXiv:hep-ex/0509008
contains: [SLD lepton asymmetries]
measurements:
  - {observable: A_e, label: sld, value: 0.1516, error: 0.0021}
  - {observable: A_mu, label: sld, value: 0.142, error: 0.015}
  - {observable: A_tau, label: sld, value: 0.136, error: 0.015}
correlation:
  - [    1, 0.038, 0.033]
  - [0.038,     1, 0.007]
  - [0.033, 0.007,     1]
