title: Higgs mass, PDG 2026 average
reference: PDG 2026, Int. J. Mod. Phys. A 41, 2630011
note: The error includes a scale factor of 1.5.
contains: [ATLAS Run 1 mH, CMS Run 1 mH, ATLAS Run 2 mH, CMS Run 2 mH, CMS Run 2 mH from photons]
measurements:
  - {observable: mH, value: 125.13, error: 0.11}
