title: Higgs mass, PDG 2024 average
reference: PDG 2024
contains: [ATLAS Run 1 mH, CMS Run 1 mH, ATLAS Run 2 mH, CMS Run 2 mH, CMS Run 2 mH from photons]
measurements:
  - {observable: mH, value: 125.20, error: 0.11}
