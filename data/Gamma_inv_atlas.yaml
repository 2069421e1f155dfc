title: Invisible Z width, ATLAS
reference: ATLAS, Phys. Lett. B 854, 138705
contains: [ATLAS Gamma_inv]
measurements:
  - {observable: Gamma_inv, label: atlas, value: 0.506, error: [0.002, 0.012]}
