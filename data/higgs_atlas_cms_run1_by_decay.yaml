title: Higgs signal strengths by decay, ATLAS and CMS Run 1
reference: ATLAS and CMS, JHEP 08 (2016) 045, arXiv:1606.02266
note: >-
  The rows are taken as uncorrelated, with the inclusive production mix except for bb, which is
  VH. That is rough: fit couplings to higgs_atlas_cms_run1.
sqrt_s: 8
contains: [LHC Run 1 Higgs rates]
measurements:
  - {observable: mu_inclusive_gamgam, label: lhc_run1, value: 1.14, error_up: 0.19, error_down: 0.18}
  - {observable: mu_inclusive_ZZ, label: lhc_run1, value: 1.29, error_up: 0.26, error_down: 0.23}
  - {observable: mu_inclusive_WW, label: lhc_run1, value: 1.09, error_up: 0.18, error_down: 0.16}
  - {observable: mu_inclusive_tautau, label: lhc_run1, value: 1.11, error_up: 0.24, error_down: 0.22}
  - {observable: mu_VH_bb, label: lhc_run1, value: 0.70, error_up: 0.29, error_down: 0.27}
  - {observable: mu_inclusive_mumu, label: lhc_run1, value: 0.1, error: 2.5}
