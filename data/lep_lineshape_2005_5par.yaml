title: LEP Z lineshape with lepton universality, as first published
reference: LEP and SLD, Phys. Rept. 427 (2006) 257, arXiv:hep-ex/0509008
note: R_l is defined for a massless lepton.
measurements:
  - {observable: mZ, value: 91.1875, error: 0.0021, contains: [LEP mZ]}
  - {observable: Gamma_Z, value: 2.4952, error: 0.0023, contains: [LEP Z lineshape]}
  - {observable: sigma_had, value: 41.540, error: 0.037, contains: [LEP Z lineshape]}
  - {observable: R_l, value: 20.767, error: 0.025, contains: [LEP Z lineshape]}
  - {observable: AFB_l, value: 0.0171, error: 0.0010, contains: [LEP lepton AFB]}
correlation:
  - [     1, -0.023, -0.045,  0.033,  0.055]
  - [-0.023,      1, -0.297,  0.004,  0.003]
  - [-0.045, -0.297,      1,  0.183,  0.006]
  - [ 0.033,  0.004,  0.183,      1, -0.056]
  - [ 0.055,  0.003,  0.006, -0.056,      1]
