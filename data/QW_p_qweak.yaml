title: Weak charge of the proton, Qweak
reference: Qweak, final result
note: >-
  The figure is as other papers quote it.
contains: [Qweak]
measurements:
  - {observable: QW_p, value: 0.0719, error: 0.0045}
