title: Strong coupling, FLAG 2021 lattice average
reference: FLAG, arXiv:2111.09849
contains: [lattice alpha_s]
measurements:
  - {observable: alpha_s, value: 0.1184, error: 0.0008}
