title: Hadronic running of alpha, PDG 2024 review
reference: PDG 2024
contains: [the hadronic vacuum polarisation]
measurements:
  - {observable: dalpha_had5, value: 0.02783, error: 0.00006}
