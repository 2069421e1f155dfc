title: Top mass, Tevatron
reference: CDF and D0, arXiv:1608.01881
note: This is a generator mass, with no error for reading it as the pole mass.
contains: [Tevatron mt]
measurements:
  - {observable: mt, label: tevatron, value: 174.30, error: [0.35, 0.54]}
