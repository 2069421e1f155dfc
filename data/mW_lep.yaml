title: W mass, LEP
reference: LEP, Phys. Rept. 532 (2013) 119, arXiv:1302.3415
contains: [LEP mW]
measurements:
  - {observable: mW, label: lep, value: 80.376, error: 0.033}
