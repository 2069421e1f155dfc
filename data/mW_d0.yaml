title: W mass, D0 Run II
reference: D0, Phys. Rev. Lett. 108, 151804
contains: [D0 mW]
measurements:
  - {observable: mW, label: d0, value: 80.375, error: [0.011, 0.020]}
