title: Hadronic running of alpha, Mainz lattice 2025
reference: Mainz lattice group, arXiv:2511.01623
note: It is 1.9 sigma above DHMZ 2019; fit with each in turn, and do not average them.
contains: [the hadronic vacuum polarisation]
measurements:
  - {observable: dalpha_had5, value: 0.027813, error: [0.000033, 0.000035]}
