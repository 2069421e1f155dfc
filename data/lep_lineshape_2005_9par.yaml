title: LEP Z lineshape by lepton flavour, as first published
reference: LEP and SLD, Phys. Rept. 427 (2006) 257, arXiv:hep-ex/0509008
note: R_tau includes the effect of the tau mass.
measurements:
  - {observable: mZ, value: 91.1876, error: 0.0021, contains: [LEP mZ]}
  - {observable: Gamma_Z, value: 2.4952, error: 0.0023, contains: [LEP Z lineshape]}
  - {observable: sigma_had, value: 41.541, error: 0.037, contains: [LEP Z lineshape]}
  - {observable: R_e, value: 20.804, error: 0.050, contains: [LEP Z lineshape]}
  - {observable: R_mu, value: 20.785, error: 0.033, contains: [LEP Z lineshape]}
  - {observable: R_tau, value: 20.764, error: 0.045, contains: [LEP Z lineshape]}
  - {observable: AFB_e, value: 0.0145, error: 0.0025, contains: [LEP lepton AFB]}
  - {observable: AFB_mu, value: 0.0169, error: 0.0013, contains: [LEP lepton AFB]}
  - {observable: AFB_tau, value: 0.0188, error: 0.0017, contains: [LEP lepton AFB]}
correlation:
  - [     1, -0.024, -0.044,  0.078,      0, 0.002, -0.014,  0.046,  0.035]
  - [-0.024,      1, -0.297, -0.011,  0.008, 0.006,  0.007,  0.002,  0.001]
  - [-0.044, -0.297,      1,  0.105,  0.131, 0.092,  0.001,  0.003,  0.002]
  - [ 0.078, -0.011,  0.105,      1,  0.069, 0.046, -0.371,   0.02,  0.013]
  - [     0,  0.008,  0.131,  0.069,      1, 0.069,  0.001,  0.012, -0.003]
  - [ 0.002,  0.006,  0.092,  0.046,  0.069,     1,  0.003,  0.001,  0.009]
  - [-0.014,  0.007,  0.001, -0.371,  0.001, 0.003,      1, -0.024,  -0.02]
  - [ 0.046,  0.002,  0.003,   0.02,  0.012, 0.001, -0.024,      1,  0.046]
  - [ 0.035,  0.001,  0.002,  0.013, -0.003, 0.009,  -0.02,  0.046,      1]
