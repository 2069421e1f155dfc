title: Hadronic running of alpha, DHMZ 2017
reference: Davier, Hoecker, Malaescu and Zhang, arXiv:1706.09436
contains: [the hadronic vacuum polarisation]
measurements:
  - {observable: dalpha_had5, value: 0.02760, error: 0.00009}
