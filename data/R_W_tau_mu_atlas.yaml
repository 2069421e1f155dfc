title: ATLAS ratio of W decays to taus and muons
reference: ATLAS, arXiv:2007.14040
contains: [ATLAS R_W_tau_mu]
measurements:
  - {observable: R_W_tau_mu, value: 0.992, error: [0.007, 0.011]}
