title: Lepton universality in tau decays
reference: PDG 2026, Int. J. Mod. Phys. A 41, 2630011
note: >-
  Derived from the listed lifetime, mass and leptonic branching ratios of the tau.
contains: [tau lifetime and leptonic decays]
measurements:
  - {observable: gtau_gmu, value: 1.0018, error: 0.0014}
  - {observable: gtau_ge, value: 1.0020, error: 0.0014}
correlation:
  - [   1, 0.66]
  - [0.66,    1]
