title: W mass, ATLAS 2017
reference: ATLAS, Eur. Phys. J. C 78, 110
note: Superseded by mW_atlas_2024.
contains: [ATLAS mW]
measurements:
  - {observable: mW, label: atlas_2017, value: 80.3695, error: 0.0185}
