title: ATLAS ratio of W decays to taus and electrons
reference: ATLAS, JHEP 05 (2025) 038
contains: [ATLAS R_W_tau_e]
measurements:
  - {observable: R_W_tau_e, value: 0.975, error: 0.023}
