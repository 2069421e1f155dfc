title: Neutrino-electron couplings, CHARM II
reference: CHARM II, Phys. Lett. B 320, 203
note: >-
  The figures are those of the paper's abstract. It gives no correlation, which is taken as 0.
contains: [CHARM II]
measurements:
  - {observable: gV_nue, value: -0.035, error: 0.017}
  - {observable: gA_nue, value: -0.503, error: 0.017}
