title: Hadronic running of alpha, DHMZ 2019
reference: Davier, Hoecker, Malaescu and Zhang, arXiv:1908.00921
contains: [the hadronic vacuum polarisation]
measurements:
  - {observable: dalpha_had5, value: 0.02760, error: 0.00010}
