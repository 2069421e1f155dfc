title: Top mass, PDG 2026 average, read as the pole mass
reference: PDG 2026, Int. J. Mod. Phys. A 41, 2630011
note: >-
  The second error, 0.5 GeV, is not the PDG's. It allows for the difference between the generator
  mass and the pole mass, as in arXiv:2412.07651.
contains: [Tevatron mt, LHC Run 1 mt, CMS 13 TeV mt, ATLAS 13 TeV mt]
measurements:
  - {observable: mt, value: 172.60, error: [0.27, 0.5]}
