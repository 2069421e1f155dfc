title: Higgs signal strengths, CMS Run 2, 36/fb
reference: CMS, Eur. Phys. J. C 79 (2019) 421, arXiv:1809.10733
note: >-
  Superseded by higgs_cms_run2_138fb. Where the best fit is on the boundary mu = 0, the upper
  error stands on both sides.
sqrt_s: 13
contains: [CMS Run 2 Higgs rates]
measurements:
  - {observable: mu_ggF_gamgam, label: cms, value: 1.16, error_up: 0.21, error_down: 0.18}
  - {observable: mu_ggF_ZZ, label: cms, value: 1.22, error_up: 0.23, error_down: 0.21}
  - {observable: mu_ggF_WW, label: cms, value: 1.35, error_up: 0.21, error_down: 0.19}
  - {observable: mu_ggF_tautau, label: cms, value: 1.05, error_up: 0.53, error_down: 0.47}
  - {observable: mu_ggF_bb, label: cms, value: 2.51, error_up: 2.43, error_down: 2.01}
  - {observable: mu_ggF_mumu, label: cms, value: 0.31, error_up: 1.8, error_down: 1.79}
  - {observable: mu_VBF_gamgam, label: cms, value: 0.67, error_up: 0.59, error_down: 0.46}
  - {observable: mu_VBF_ZZ, label: cms, value: -0.09, error_up: 1.02, error_down: 0.76}
  - {observable: mu_VBF_WW, label: cms, value: 0.28, error_up: 0.64, error_down: 0.6}
  - {observable: mu_VBF_tautau, label: cms, value: 1.12, error_up: 0.45, error_down: 0.43}
  - {observable: mu_VBF_mumu, label: cms, value: 2.72, error_up: 7.12, error_down: 7.03}
  - {observable: mu_WH_gamgam, label: cms, value: 3.76, error_up: 1.48, error_down: 1.35}
  - {observable: mu_WH_ZZ, label: cms, value: 0, error: 2.33}
  - {observable: mu_WH_WW, label: cms, value: 3.91, error_up: 2.26, error_down: 2.01}
  - {observable: mu_WH_bb, label: cms, value: 1.73, error_up: 0.7, error_down: 0.68}
  - {observable: mu_ZH_gamgam, label: cms, value: 0, error: 1.14}
  - {observable: mu_ZH_ZZ, label: cms, value: 0, error: 4.26}
  - {observable: mu_ZH_WW, label: cms, value: 0.96, error_up: 1.81, error_down: 1.46}
  - {observable: mu_ZH_bb, label: cms, value: 0.99, error_up: 0.47, error_down: 0.45}
  - {observable: mu_ttH_gamgam, label: cms, value: 2.18, error_up: 0.88, error_down: 0.75}
  - {observable: mu_ttH_ZZ, label: cms, value: 0, error: 1.5}
  - {observable: mu_ttH_WW, label: cms, value: 1.6, error_up: 0.65, error_down: 0.59}
  - {observable: mu_ttH_bb, label: cms, value: 0.91, error_up: 0.45, error_down: 0.43}
  - {observable: mu_ttH_tautau, label: cms, value: 0.23, error_up: 1.03, error_down: 0.88}
correlation:
  - [    1,  0.12,  0.16,  0.08,     0,     0, -0.28,     0,     0,     0,     0, -0.15,     0,     0,     0, -0.08,     0,     0,     0,  0.02,     0,     0,    0,     0]
  - [ 0.12,     1,  0.14,  0.04,     0,     0,     0, -0.41,     0,     0,     0,     0, -0.09,     0,     0,     0,  -0.2,     0,     0,     0,     0,  0.02,    0,     0]
  - [ 0.16,  0.14,     1,  0.05,     0,     0,     0,     0, -0.21,  0.02,     0,     0,     0, -0.11,     0,     0,     0, -0.02,  0.02,     0,     0,     0,    0,     0]
  - [ 0.08,  0.04,  0.05,     1,     0,     0,  0.06,  0.05,  0.03, -0.32,     0,  0.05,     0,  0.02,     0,     0,     0,     0,  0.02,  0.02, -0.02,     0,    0,     0]
  - [    0,     0,     0,     0,     1,     0,     0,     0,     0,     0,     0,     0,     0,     0, -0.02, -0.02,     0,     0,     0,     0,     0,     0,    0,     0]
  - [    0,     0,     0,     0,     0,     1,     0,     0,     0,     0, -0.54,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,    0,     0]
  - [-0.28,     0,     0,  0.06,     0,     0,     1,  0.03,  0.02,     0,     0,  0.03,     0,     0,     0,  0.02,     0,     0,     0, -0.02,     0,     0,    0,     0]
  - [    0, -0.41,     0,  0.05,     0,     0,  0.03,     1,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0, -0.02,     0,    0,     0]
  - [    0,     0, -0.21,  0.03,     0,     0,  0.02,     0,     1, -0.03,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,    0,     0]
  - [    0,     0,  0.02, -0.32,     0,     0,     0,     0, -0.03,     1,     0,     0,     0,     0,     0,     0,  0.02,     0,     0,     0,  0.02,     0,    0,     0]
  - [    0,     0,     0,     0,     0, -0.54,     0,     0,     0,     0,     1,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,    0,     0]
  - [-0.15,     0,     0,  0.05,     0,     0,  0.03,     0,     0,     0,     0,     1,     0,     0,     0,  -0.2,     0,     0,     0, -0.08,     0,     0,    0,     0]
  - [    0, -0.09,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     1,     0,     0,     0,  -0.3,     0,     0,     0,     0,     0,    0,     0]
  - [    0,     0, -0.11,  0.02,     0,     0,     0,     0,     0,     0,     0,     0,     0,     1,     0,     0,     0, -0.05,     0,     0,     0,     0,    0,     0]
  - [    0,     0,     0,     0, -0.02,     0,     0,     0,     0,     0,     0,     0,     0,     0,     1,     0,     0,     0, -0.03,     0,     0,     0,    0,     0]
  - [-0.08,     0,     0,     0, -0.02,     0,  0.02,     0,     0,     0,     0,  -0.2,     0,     0,     0,     1,     0,     0,     0, -0.03,     0,     0,    0,     0]
  - [    0,  -0.2,     0,     0,     0,     0,     0,     0,     0,  0.02,     0,     0,  -0.3,     0,     0,     0,     1,     0,     0,     0, -0.02,     0,    0,     0]
  - [    0,     0, -0.02,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0, -0.05,     0,     0,     0,     1,     0,     0,     0,     0,    0,     0]
  - [    0,     0,  0.02,  0.02,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0, -0.03,     0,     0,     0,     1,     0,     0,     0,    0,     0]
  - [ 0.02,     0,     0,  0.02,     0,     0, -0.02,     0,     0,     0,     0, -0.08,     0,     0,     0, -0.03,     0,     0,     0,     1,     0,  0.05, 0.04,     0]
  - [    0,     0,     0, -0.02,     0,     0,     0, -0.02,     0,  0.02,     0,     0,     0,     0,     0,     0, -0.02,     0,     0,     0,     1, -0.08,    0, -0.04]
  - [    0,  0.02,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,  0.05, -0.08,     1, 0.03, -0.42]
  - [    0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,  0.04,     0,  0.03,    1,     0]
  - [    0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0, -0.04, -0.42,    0,     1]
