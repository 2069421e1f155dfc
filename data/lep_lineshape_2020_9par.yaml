title: LEP Z lineshape by lepton flavour, with the corrected luminosity
reference: Janot and Jadach, Phys. Lett. B 803 (2020) 135319, arXiv:1912.02067
note: R_tau includes the effect of the tau mass.
measurements:
  - {observable: mZ, value: 91.1876, error: 0.0021, contains: [LEP mZ]}
  - {observable: Gamma_Z, value: 2.4955, error: 0.0023, contains: [LEP Z lineshape]}
  - {observable: sigma_had, value: 41.4807, error: 0.0325, contains: [LEP Z lineshape]}
  - {observable: R_e, value: 20.8038, error: 0.0497, contains: [LEP Z lineshape]}
  - {observable: R_mu, value: 20.7842, error: 0.0335, contains: [LEP Z lineshape]}
  - {observable: R_tau, value: 20.7644, error: 0.0448, contains: [LEP Z lineshape]}
  - {observable: AFB_e, value: 0.0145, error: 0.0025, contains: [LEP lepton AFB]}
  - {observable: AFB_mu, value: 0.0169, error: 0.0013, contains: [LEP lepton AFB]}
  - {observable: AFB_tau, value: 0.0188, error: 0.0017, contains: [LEP lepton AFB]}
correlation:
  - [      1, -0.0238, -0.0507,  0.0783,      0, 0.0019, -0.0139,  0.0459,  0.0346]
  - [-0.0238,       1, -0.3249,  -0.011, 0.0079, 0.0059,  0.0071,   0.002,  0.0013]
  - [-0.0507, -0.3249,       1,  0.1138, 0.1391, 0.0987,  0.0015,  0.0035,  0.0018]
  - [ 0.0783,  -0.011,  0.1138,       1, 0.0694, 0.0464, -0.3704,  0.0197,  0.0132]
  - [      0,  0.0079,  0.1391,  0.0694,      1, 0.0696,  0.0013,  0.0121,  -0.003]
  - [ 0.0019,  0.0059,  0.0987,  0.0464, 0.0696,      1,  0.0029,  0.0012,  0.0093]
  - [-0.0139,  0.0071,  0.0015, -0.3704, 0.0013, 0.0029,       1, -0.0242, -0.0202]
  - [ 0.0459,   0.002,  0.0035,  0.0197, 0.0121, 0.0012, -0.0242,       1,  0.0464]
  - [ 0.0346,  0.0013,  0.0018,  0.0132, -0.003, 0.0093, -0.0202,  0.0464,       1]
