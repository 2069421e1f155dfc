title: Weak charge of caesium, Boulder as the PDG took it in 2020
reference: PDG 2020
note: >-
  The figure is as other papers quote it.
contains: [Boulder caesium parity violation]
measurements:
  - {observable: QW_Cs, value: -72.82, error: 0.42}
