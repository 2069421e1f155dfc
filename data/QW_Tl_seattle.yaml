title: Weak charge of thallium, Seattle
reference: Seattle measurement of parity violation in thallium
note: >-
  The figure is that of an abstract.
contains: [Seattle thallium parity violation]
measurements:
  - {observable: QW_Tl, value: -114.2, error: 3.8}
