title: W width, LEP
reference: LEP, Phys. Rept. 532 (2013) 119, arXiv:1302.3415
contains: [LEP Gamma_W]
measurements:
  - {observable: Gamma_W, label: lep, value: 2.195, error: 0.083}
