title: Share of hadronic W decays with charm, PDG 2026 average
reference: PDG 2026, Int. J. Mod. Phys. A 41, 2630011
contains: [LEP R_Wc]
measurements:
  - {observable: R_Wc, value: 0.490, error: 0.018}
