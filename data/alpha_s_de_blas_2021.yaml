title: Strong coupling, as used by de Blas et al.
reference: de Blas et al., arXiv:2112.07274, as listed in HEPfit
contains: [lattice alpha_s]
measurements:
  - {observable: alpha_s, value: 0.1177, error: 0.0010}
