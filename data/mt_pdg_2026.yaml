title: Top mass, PDG 2026 average of direct measurements
reference: PDG 2026, Int. J. Mod. Phys. A 41, 2630011
note: >-
  This is a generator mass, with no error for reading it as the pole mass. The error includes a
  scale factor of 1.5.
contains: [Tevatron mt, LHC Run 1 mt, CMS 13 TeV mt, ATLAS 13 TeV mt]
measurements:
  - {observable: mt, value: 172.60, error: 0.27}
