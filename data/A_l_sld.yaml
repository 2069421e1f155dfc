title: SLD lepton asymmetry with lepton universality
reference: LEP and SLD, Phys. Rept. 427 (2006) 257, arXiv:hep-ex/0509008
contains: [SLD lepton asymmetries]
measurements:
  - {observable: A_l, label: sld, value: 0.1513, error: 0.0021}
