title: Share of hadronic W decays with charm, LEP
reference: PDG 2026, Int. J. Mod. Phys. A 41, 2630011
contains: [LEP R_Wc]
measurements:
  - {observable: R_Wc, label: lep, value: 0.49, error: 0.04}
