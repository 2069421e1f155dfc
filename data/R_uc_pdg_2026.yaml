title: Z decays to up-type quarks, PDG 2026
reference: PDG 2026, Int. J. Mod. Phys. A 41, 2630011
contains: [LEP R_uc]
measurements:
  - {observable: R_uc, value: 0.166, error: 0.009}
