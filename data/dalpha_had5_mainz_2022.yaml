title: Hadronic running of alpha, Mainz lattice 2022
reference: Mainz lattice group, arXiv:2203.08676
contains: [the hadronic vacuum polarisation]
measurements:
  - {observable: dalpha_had5, value: 0.02773, error: 0.00015}
