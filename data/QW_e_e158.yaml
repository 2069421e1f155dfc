title: Weak charge of the electron, E158
reference: E158, arXiv:hep-ex/0504049
note: >-
  Derived from the abstract's asymmetry, -131 ± 14 ± 10 ppb, at y = 0.6.
contains: [E158]
measurements:
  - {observable: QW_e, value: -0.0404, error: 0.0053}
