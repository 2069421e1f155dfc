title: "W mass, PDG 2026: the LHC-TeV average without CDF"
reference: PDG 2026, Int. J. Mod. Phys. A 41, 2630011
contains: [LEP mW, D0 mW, ATLAS mW, LHCb mW, CMS mW]
measurements:
  - {observable: mW, value: 80.3625, error: 0.0077}
