title: Hadronic running of alpha, as in older HEPfit fits
reference: HEPfit's data tables
contains: [the hadronic vacuum polarisation]
measurements:
  - {observable: dalpha_had5, value: 0.02750, error: 0.00033}
