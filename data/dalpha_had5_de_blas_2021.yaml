title: Hadronic running of alpha, de Blas et al., with lattice input
reference: de Blas et al., arXiv:2112.07274
contains: [the hadronic vacuum polarisation]
measurements:
  - {observable: dalpha_had5, value: 0.02766, error: 0.00010}
