title: LEP Z lineshape with lepton universality, with the corrected luminosity
reference: Janot and Jadach, Phys. Lett. B 803 (2020) 135319, arXiv:1912.02067
note: R_l is defined for a massless lepton.
measurements:
  - {observable: mZ, value: 91.1875, error: 0.0021, contains: [LEP mZ]}
  - {observable: Gamma_Z, value: 2.4955, error: 0.0023, contains: [LEP Z lineshape]}
  - {observable: sigma_had, value: 41.4802, error: 0.0325, contains: [LEP Z lineshape]}
  - {observable: R_l, value: 20.7666, error: 0.0247, contains: [LEP Z lineshape]}
  - {observable: AFB_l, value: 0.0171, error: 0.0010, contains: [LEP lepton AFB]}
correlation:
  - [      1, -0.0228, -0.0521, 0.0332, 0.0549]
  - [-0.0228,       1, -0.3248, 0.0037, 0.0033]
  - [-0.0521, -0.3248,       1,  0.196, 0.0069]
  - [ 0.0332,  0.0037,   0.196,      1, -0.056]
  - [ 0.0549,  0.0033,  0.0069, -0.056,      1]
