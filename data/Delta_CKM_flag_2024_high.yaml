title: Unitarity of the CKM matrix's first row, FLAG's higher value
reference: FLAG 2024
note: >-
  The figure is as other papers quote it. FLAG has two values, by the kaon decays that are taken.
contains: [CKM first row]
measurements:
  - {observable: Delta_CKM, value: -0.0011, error: 0.0007}
