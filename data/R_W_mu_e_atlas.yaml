title: ATLAS ratio of W decays to muons and electrons
reference: ATLAS, arXiv:2403.02133
contains: [ATLAS R_W_mu_e]
measurements:
  - {observable: R_W_mu_e, value: 0.9995, error: 0.0045}
