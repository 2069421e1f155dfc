title: LEP 2 cross sections of W pairs, over the Standard Model's
reference: LEP, arXiv:1302.3415
note: >-
  The figures are flavio's transcription of tables E.3 and E.5.
contains: [LEP 2 sigma_WW]
measurements:
  - {observable: sigma_WW_182.7GeV, value: 1.036, error: 0.022}
  - {observable: sigma_WW_188.6GeV, value: 0.988, error: 0.013}
  - {observable: sigma_WW_191.6GeV, value: 0.994, error: 0.028}
  - {observable: sigma_WW_195.5GeV, value: 1.011, error: 0.018}
  - {observable: sigma_WW_199.5GeV, value: 0.987, error: 0.017}
  - {observable: sigma_WW_201.6GeV, value: 0.997, error: 0.024}
  - {observable: sigma_WW_204.9GeV, value: 0.984, error: 0.017}
  - {observable: sigma_WW_206.6GeV, value: 1.007, error: 0.014}
correlation:
  - [1.000, 0.145, 0.065, 0.104, 0.105, 0.076, 0.104, 0.130]
  - [0.145, 1.000, 0.093, 0.148, 0.149, 0.108, 0.148, 0.186]
  - [0.065, 0.093, 1.000, 0.066, 0.067, 0.048, 0.066, 0.083]
  - [0.104, 0.148, 0.066, 1.000, 0.107, 0.077, 0.106, 0.133]
  - [0.105, 0.149, 0.067, 0.107, 1.000, 0.078, 0.106, 0.134]
  - [0.076, 0.108, 0.048, 0.077, 0.078, 1.000, 0.077, 0.097]
  - [0.104, 0.148, 0.066, 0.106, 0.106, 0.077, 1.000, 0.132]
  - [0.130, 0.186, 0.083, 0.133, 0.134, 0.097, 0.132, 1.000]
