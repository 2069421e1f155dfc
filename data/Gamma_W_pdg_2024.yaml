title: W width, PDG average of LEP and the Tevatron, up to 2024
reference: PDG 2024
contains: [LEP Gamma_W, Tevatron Gamma_W]
measurements:
  - {observable: Gamma_W, value: 2.085, error: 0.042}
