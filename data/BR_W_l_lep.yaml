title: LEP W branching ratio with lepton universality
reference: LEP, Phys. Rept. 532 (2013) 119, arXiv:1302.3415
contains: [LEP W branching ratios]
measurements:
  - {observable: BR_W_l, value: 0.1086, error: 0.0009}
