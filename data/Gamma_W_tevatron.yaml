title: W width, Tevatron
reference: CDF and D0, arXiv:1003.2826
contains: [Tevatron Gamma_W]
measurements:
  - {observable: Gamma_W, label: tevatron, value: 2.046, error: 0.049}
