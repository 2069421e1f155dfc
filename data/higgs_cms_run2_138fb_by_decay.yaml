title: Higgs signal strengths by decay, CMS Run 2, 138/fb
reference: CMS, Nature 607 (2022) 60, arXiv:2207.00043
note: >-
  The rows are taken as uncorrelated, with the inclusive production mix except for bb, which is
  VH. That is rough: fit couplings to higgs_cms_run2_138fb.
sqrt_s: 13
measurements:
  - {observable: mu_inclusive_gamgam, label: cms, value: 1.13, error: 0.09, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_inclusive_ZZ, label: cms, value: 0.97, error_up: 0.12, error_down: 0.11, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_inclusive_WW, label: cms, value: 0.97, error: 0.09, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_inclusive_tautau, label: cms, value: 0.85, error: 0.10, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_VH_bb, label: cms, value: 1.05, error_up: 0.22, error_down: 0.21, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_inclusive_mumu, label: cms, value: 1.21, error_up: 0.45, error_down: 0.42, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_inclusive_Zgam, label: cms, value: 2.59, error_up: 1.07, error_down: 0.96, contains: [CMS Run 2 H to Z gamma]}
