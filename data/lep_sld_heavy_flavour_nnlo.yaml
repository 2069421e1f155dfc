title: LEP and SLD heavy flavour, AFB_b at NNLO
reference: >-
  LEP and SLD, Phys. Rept. 427 (2006) 257, arXiv:hep-ex/0509008; Bernreuther et al.,
  arXiv:1611.07942
note: AFB_b is 0.0996 in place of 0.0992, after the NNLO QCD correction for a massive b quark.
measurements:
  - {observable: R_b, value: 0.21629, error: 0.00066, contains: [LEP and SLD R_b]}
  - {observable: R_c, value: 0.1721, error: 0.0030, contains: [LEP and SLD R_c]}
  - {observable: AFB_b, value: 0.0996, error: 0.0016, contains: [LEP AFB_b]}
  - {observable: AFB_c, value: 0.0707, error: 0.0035, contains: [LEP AFB_c]}
  - {observable: A_b, value: 0.923, error: 0.020, contains: [SLD A_b]}
  - {observable: A_c, value: 0.670, error: 0.027, contains: [SLD A_c]}
correlation:
  - [    1, -0.18, -0.1,  0.07, -0.08,  0.04]
  - [-0.18,     1, 0.04, -0.06,  0.04, -0.06]
  - [ -0.1,  0.04,    1,  0.15,  0.06,  0.01]
  - [ 0.07, -0.06, 0.15,     1, -0.02,  0.04]
  - [-0.08,  0.04, 0.06, -0.02,     1,  0.11]
  - [ 0.04, -0.06, 0.01,  0.04,  0.11,     1]
