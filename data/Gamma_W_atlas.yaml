title: W width, ATLAS
reference: ATLAS, Eur. Phys. J. C 84, 1309
note: It shares events with mW_atlas_2024.
contains: [ATLAS Gamma_W]
measurements:
  - {observable: Gamma_W, label: atlas, value: 2.202, error: [0.032, 0.034]}
