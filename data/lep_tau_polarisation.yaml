title: LEP tau polarisation by flavour
reference: LEP and SLD, Phys. Rept. 427 (2006) 257, arXiv:hep-ex/0509008
contains: [LEP tau polarisation]
measurements:
  - {observable: A_e, label: lep, value: 0.1498, error: 0.0049}
  - {observable: A_tau, label: lep, value: 0.1439, error: 0.0043}
correlation:
  - [    1, 0.012]
  - [0.012,     1]
