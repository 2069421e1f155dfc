title: Strong coupling, FLAG 2024 lattice average
reference: FLAG, arXiv:2411.04268
contains: [lattice alpha_s]
measurements:
  - {observable: alpha_s, value: 0.1183, error: 0.0007}
