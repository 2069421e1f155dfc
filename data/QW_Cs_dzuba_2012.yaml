title: Weak charge of caesium, Boulder with the atomic theory of 2012
reference: Dzuba, Berengut, Flambaum and Roberts, arXiv:1207.5864
note: >-
  The figure is as other papers quote it. The atomic theories differ by more than the error, which
  moves limits on a Z'.
contains: [Boulder caesium parity violation]
measurements:
  - {observable: QW_Cs, value: -72.58, error: 0.43}
