title: W mass, ATLAS 2024
reference: ATLAS, Eur. Phys. J. C 84, 1309
note: It shares events with Gamma_W_atlas.
contains: [ATLAS mW]
measurements:
  - {observable: mW, label: atlas_2024, value: 80.3665, error: [0.0098, 0.0125]}
