title: Top mass, PDG 2024 average of direct measurements
reference: PDG 2024
note: This is a generator mass, with no error for reading it as the pole mass.
contains: [Tevatron mt, LHC Run 1 mt, CMS 13 TeV mt, ATLAS 13 TeV mt]
measurements:
  - {observable: mt, value: 172.57, error: 0.29}
