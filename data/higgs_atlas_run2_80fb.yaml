title: Higgs signal strengths, ATLAS Run 2, 80/fb
reference: ATLAS, Phys. Rev. D 101 (2020) 012002, arXiv:1909.02845
note: >-
  Superseded by higgs_atlas_run2_139fb. As transcribed in SMEFiT, with the upper error on both
  sides.
sqrt_s: 13
contains: [ATLAS Run 2 Higgs rates]
measurements:
  - {observable: mu_ggF_gamgam, label: atlas, value: 0.96, error: 0.14}
  - {observable: mu_ggF_ZZ, label: atlas, value: 1.04, error: 0.15}
  - {observable: mu_ggF_WW, label: atlas, value: 1.08, error: 0.19}
  - {observable: mu_ggF_tautau, label: atlas, value: 0.96, error: 0.59}
  - {observable: mu_VBF_gamgam, label: atlas, value: 1.39, error: 0.4}
  - {observable: mu_VBF_ZZ, label: atlas, value: 2.68, error: 0.98}
  - {observable: mu_VBF_WW, label: atlas, value: 0.59, error: 0.36}
  - {observable: mu_VBF_tautau, label: atlas, value: 1.16, error: 0.58}
  - {observable: mu_VBF_bb, label: atlas, value: 3.01, error: 1.68}
  - {observable: mu_VH_gamgam, label: atlas, value: 1.09, error: 0.59}
  - {observable: mu_VH_ZZ, label: atlas, value: 0.68, error: 1.19}
  - {observable: mu_VH_bb, label: atlas, value: 1.19, error: 0.27}
  - {observable: mu_ttH+tH_gamgam, label: atlas, value: 1.1, error: 0.41}
  - {observable: mu_ttH+tH_VV, label: atlas, value: 1.5, error: 0.59}
  - {observable: mu_ttH+tH_tautau, label: atlas, value: 1.38, error: 1.13}
  - {observable: mu_ttH+tH_bb, label: atlas, value: 0.79, error: 0.6}
correlation:
  - [    1,  0.05,  0.01,  0.03, -0.22, -0.01, -0.01, -0.02,  0.01, -0.14,     0, 0.01,   0.1,  0.01,     0,     0]
  - [ 0.05,     1,  0.01,     0, -0.02, -0.28,     0,     0,     0,     0, -0.17, 0.02,  0.02,  0.02,     0,     0]
  - [ 0.01,  0.01,     1, -0.01,     0,     0, -0.09,  0.04,  0.03, -0.01, -0.01, 0.01,     0,  0.02,  0.01, -0.01]
  - [ 0.03,     0, -0.01,     1,  0.02,  0.03,  0.02, -0.44,     0,  0.05,  0.03,    0,     0,  0.02, -0.01,  0.01]
  - [-0.22, -0.02,     0,  0.02,     1,  0.11,  0.05,  0.05,     0,  0.02,  0.01, 0.01,  0.05,  0.01,     0,     0]
  - [-0.01, -0.28,     0,  0.03,  0.11,     1,  0.02,  0.01,     0,  0.02, -0.06,    0,  0.01,     0,     0,     0]
  - [-0.01,     0, -0.09,  0.02,  0.05,  0.02,     1,     0,     0,     0,     0,    0,     0,  0.01,     0,     0]
  - [-0.02,     0,  0.04, -0.44,  0.05,  0.01,     0,     1,  0.02, -0.01,     0,    0,     0,  0.01,     0, -0.02]
  - [ 0.01,     0,  0.03,     0,     0,     0,     0,  0.02,     1,     0,     0,    0,     0,  0.01,     0, -0.01]
  - [-0.14,     0, -0.01,  0.05,  0.02,  0.02,     0, -0.01,     0,     1,  0.02,    0, -0.08,  0.01,     0,     0]
  - [    0, -0.17, -0.01,  0.03,  0.01, -0.06,     0,     0,     0,  0.02,     1,    0,     0, -0.08,  0.03,     0]
  - [ 0.01,  0.02,  0.01,     0,  0.01,     0,     0,     0,     0,     0,     0,    1,     0,  0.01,     0,     0]
  - [  0.1,  0.02,     0,     0,  0.05,  0.01,     0,     0,     0, -0.08,     0,    0,     1, -0.01,  0.03,  0.03]
  - [ 0.01,  0.02,  0.02,  0.02,  0.01,     0,  0.01,  0.01,  0.01,  0.01, -0.08, 0.01, -0.01,     1, -0.45,     0]
  - [    0,     0,  0.01, -0.01,     0,     0,     0,     0,     0,     0,  0.03,    0,  0.03, -0.45,     1,  0.01]
  - [    0,     0, -0.01,  0.01,     0,     0,     0, -0.02, -0.01,     0,     0,    0,  0.03,     0,  0.01,     1]
