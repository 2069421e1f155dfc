title: SLD strange-quark asymmetry
reference: SLD, arXiv:hep-ex/0006019
contains: [SLD A_s]
measurements:
  - {observable: A_s, value: 0.895, error: [0.066, 0.062]}
