title: Higgs signal strengths by decay, Tevatron
reference: CDF and D0, arXiv:1303.6346
note: >-
  The rows are taken as uncorrelated, with the inclusive production mix except for bb, which is
  VH. The smeft model has no coefficients at this energy.
sqrt_s: 1.96
contains: [Tevatron Higgs rates]
measurements:
  - {observable: mu_inclusive_gamgam, label: tevatron, value: 5.97, error_up: 3.39, error_down: 3.12}
  - {observable: mu_inclusive_WW, label: tevatron, value: 0.94, error_up: 0.85, error_down: 0.83}
  - {observable: mu_inclusive_tautau, label: tevatron, value: 1.68, error_up: 2.28, error_down: 1.68}
  - {observable: mu_VH_bb, label: tevatron, value: 1.59, error_up: 0.69, error_down: 0.72}
