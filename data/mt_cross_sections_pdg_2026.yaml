title: Top mass, PDG 2026 average of pole masses from cross sections
reference: PDG 2026, Int. J. Mod. Phys. A 41, 2630011
contains: [top cross sections]
measurements:
  - {observable: mt, value: 172.1, error: 0.6}
