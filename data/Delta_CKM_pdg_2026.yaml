title: Unitarity of the CKM matrix's first row, PDG
reference: PDG 2026, Int. J. Mod. Phys. A 41, 2630011
note: >-
  As other papers quote it; it follows from Vud = 0.97367(32) and Vus = 0.22431(85). It is 2.3
  sigma from zero, and depends on which kaon decays are taken.
contains: [CKM first row]
measurements:
  - {observable: Delta_CKM, value: -0.0016, error: 0.0007}
