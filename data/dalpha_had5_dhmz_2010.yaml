title: Hadronic running of alpha, DHMZ 2010
reference: Davier, Hoecker, Malaescu and Zhang, Eur. Phys. J. C 71, 1515
contains: [the hadronic vacuum polarisation]
measurements:
  - {observable: dalpha_had5, value: 0.02749, error: 0.00010}
