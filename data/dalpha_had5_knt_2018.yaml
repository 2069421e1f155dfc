title: Hadronic running of alpha, KNT 2018
reference: Keshavarzi, Nomura and Teubner, arXiv:1802.06229
contains: [the hadronic vacuum polarisation]
measurements:
  - {observable: dalpha_had5, value: 0.027611, error: 0.000111}
