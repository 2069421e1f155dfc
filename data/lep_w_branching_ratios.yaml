title: LEP W branching ratios by flavour
reference: LEP, Phys. Rept. 532 (2013) 119, arXiv:1302.3415
contains: [LEP W branching ratios]
measurements:
  - {observable: BR_W_e, value: 0.1071, error: 0.0016}
  - {observable: BR_W_mu, value: 0.1063, error: 0.0015}
  - {observable: BR_W_tau, value: 0.1138, error: 0.0021}
correlation:
  - [     1,  0.136, -0.201]
  - [ 0.136,      1, -0.122]
  - [-0.201, -0.122,      1]
