title: W width, PDG 2026 average
reference: PDG 2026, Int. J. Mod. Phys. A 41, 2630011
note: The error includes a scale factor of 1.7. The PDG rounds it to 2.14 +- 0.05.
contains: [LEP Gamma_W, Tevatron Gamma_W, ATLAS Gamma_W]
measurements:
  - {observable: Gamma_W, value: 2.137, error: 0.054}
