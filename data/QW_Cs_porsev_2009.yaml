title: Weak charge of caesium, Boulder with the atomic theory of 2009
reference: Porsev, Beloy and Derevianko, arXiv:0902.0335
note: >-
  The figure is that of the paper's abstract.
contains: [Boulder caesium parity violation]
measurements:
  - {observable: QW_Cs, value: -73.16, error: 0.35}
