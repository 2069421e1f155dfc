title: LEP W branching ratio to hadrons
reference: LEP, Phys. Rept. 532 (2013) 119, arXiv:1302.3415
contains: [LEP W branching ratios]
measurements:
  - {observable: BR_W_had, value: 0.6741, error: 0.0027}
