title: Z mass, PDG 2026 average
reference: PDG 2026, Int. J. Mod. Phys. A 41, 2630011
contains: [LEP mZ, CDF muon mZ, CDF electron mZ, LHCb mZ]
measurements:
  - {observable: mZ, value: 91.1879, error: 0.0020}
