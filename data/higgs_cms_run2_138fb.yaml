title: Higgs signal strengths, CMS Run 2, 138/fb
reference: CMS, Nature 607 (2022) 60, arXiv:2207.00043
note: >-
  As transcribed in Lilith. Where the best fit is on the boundary mu = 0, the upper error stands
  on both sides. The two errors of mu_VH_mumu, which has little weight, may be swapped.
sqrt_s: 13
measurements:
  - {observable: mu_ggF_gamgam, label: cms, value: 1.08, error_up: 0.12, error_down: 0.11, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_VBF_gamgam, label: cms, value: 1, error_up: 0.35, error_down: 0.32, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_WH_gamgam, label: cms, value: 1.43, error_up: 0.54, error_down: 0.47, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_ZH_gamgam, label: cms, value: 1.19, error_up: 0.71, error_down: 0.62, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_ttH+tH_gamgam, label: cms, value: 1.38, error_up: 0.34, error_down: 0.29, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_ggF_ZZ, label: cms, value: 0.93, error_up: 0.14, error_down: 0.13, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_VBF_ZZ, label: cms, value: 0.32, error_up: 0.48, error_down: 0.32, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_WH_ZZ, label: cms, value: 0, error: 1.55, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_ZH_ZZ, label: cms, value: 12.24, error_up: 6.59, error_down: 5.69, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_ttH+tH_ZZ, label: cms, value: 0, error: 0.73, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_ggF_WW, label: cms, value: 0.9, error_up: 0.11, error_down: 0.1, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_VBF_WW, label: cms, value: 0.73, error_up: 0.28, error_down: 0.24, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_WH_WW, label: cms, value: 2.41, error_up: 0.72, error_down: 0.7, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_ZH_WW, label: cms, value: 1.76, error_up: 0.75, error_down: 0.67, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_ttH+tH_WW, label: cms, value: 1.44, error: 0.32, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_ggF_tautau, label: cms, value: 0.66, error: 0.21, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_VBF_tautau, label: cms, value: 0.86, error_up: 0.17, error_down: 0.16, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_WH_tautau, label: cms, value: 1.33, error_up: 0.61, error_down: 0.57, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_ZH_tautau, label: cms, value: 1.89, error_up: 0.65, error_down: 0.56, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_ttH+tH_tautau, label: cms, value: 0.35, error_up: 0.44, error_down: 0.37, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_ggF_bb, label: cms, value: 5.31, error_up: 2.97, error_down: 2.54, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_WH_bb, label: cms, value: 1.26, error_up: 0.42, error_down: 0.41, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_ZH_bb, label: cms, value: 0.9, error_up: 0.36, error_down: 0.34, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_ttH+tH_bb, label: cms, value: 0.9, error_up: 0.46, error_down: 0.44, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_ggF_mumu, label: cms, value: 0.33, error_up: 0.74, error_down: 0.7, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_VBF_mumu, label: cms, value: 1.55, error_up: 0.86, error_down: 0.73, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_VH_mumu, label: cms, value: 5.63, error_up: 3.04, error_down: 3.36, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_ttH+tH_mumu, label: cms, value: 3.07, error_up: 2.63, error_down: 2.21, contains: [CMS Run 2 Higgs rates]}
  - {observable: mu_ggF_Zgam, label: cms, value: 3.86, error_up: 1.39, error_down: 1.23, contains: [CMS Run 2 H to Z gamma]}
  - {observable: mu_VBF_Zgam, label: cms, value: -4.43, error_up: 3.82, error_down: 2.89, contains: [CMS Run 2 H to Z gamma]}
correlation:
  - [    1,  -0.2, -0.04, -0.02,  0.03,  0.17,  0.02,  0.01,  0.01,     0,  0.23,  0.02,  0.02,  0.01,  0.01,   0.1,  0.01,  0.02,  0.02,     0,     0,     0,     0,     0,  0.01,  0.01,  0.01,     0,  0.07,     0]
  - [ -0.2,     1,  0.03,  0.01,     0,  0.02,  0.03,  0.01,  0.01,     0,  0.01,  0.01,  0.01,  0.01,     0,  0.04,  0.02,  0.02,  0.02,     0,     0,     0,     0,     0,     0,     0,     0,     0,  0.01, -0.01]
  - [-0.04,  0.03,     1, -0.25, -0.04,  0.01,  0.01,     0,     0,     0,  0.01,  0.01,     0,     0,     0,  0.01,  0.01,  0.01,  0.01,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0]
  - [-0.02,  0.01, -0.25,     1, -0.04,  0.01,  0.01,     0,     0,     0,  0.01,     0,     0,     0,     0,  0.01,  0.01,  0.01,  0.03,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0]
  - [ 0.03,     0, -0.04, -0.04,     1,  0.01,     0,     0,     0,     0,  0.01,     0,  0.01,     0,  0.01,  0.01,  0.01,  0.01,  0.01,  0.07,     0,     0,     0,  0.08,     0,     0,     0,  0.06,     0,     0]
  - [ 0.17,  0.02,  0.01,  0.01,  0.01,     1, -0.25, -0.04, -0.24,  0.08,  0.13,  0.01,  0.01,  0.01, -0.02,  0.05,  0.02,  0.01,  0.01,     0,     0,     0,     0,     0,  0.01,     0,     0,     0,  0.03,     0]
  - [ 0.02,  0.03,  0.01,  0.01,     0, -0.25,     1, -0.07,  0.12, -0.11,     0,  0.01,  0.01,     0,  0.02,  0.01,  0.02,  0.01,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0]
  - [ 0.01,  0.01,     0,     0,     0, -0.04, -0.07,     1, -0.63,  0.22,  0.01,     0, -0.03, -0.01, -0.04,  0.01,     0,     0,  0.01,  0.01,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0]
  - [ 0.01,  0.01,     0,     0,     0, -0.24,  0.12, -0.63,     1, -0.36,     0,     0,  0.03,     0,  0.08,  0.01,  0.01,  0.01,     0, -0.01, -0.01,     0,     0,  0.01,     0,     0,     0,  0.01,     0,     0]
  - [    0,     0,     0,     0,     0,  0.08, -0.11,  0.22, -0.36,     1,     0,     0, -0.01,     0, -0.15,     0,     0,     0,     0,  0.02,     0,     0,     0, -0.01,     0,     0,     0,     0,     0,     0]
  - [ 0.23,  0.01,  0.01,  0.01,  0.01,  0.13,     0,  0.01,     0,     0,     1, -0.11, -0.04,  0.02,     0,   0.1,  0.01,  0.02,  0.05,     0,     0,     0,  0.01,     0,  0.01,  0.01,  0.01,     0,  0.08,     0]
  - [ 0.02,  0.01,  0.01,     0,     0,  0.01,  0.01,     0,     0,     0, -0.11,     1,     0,     0,     0,     0, -0.03,  0.01,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0]
  - [ 0.02,  0.01,     0,     0,  0.01,  0.01,  0.01, -0.03,  0.03, -0.01, -0.04,     0,     1, -0.04,  0.02,  0.02,  0.02, -0.08,  0.01,     0,     0,  0.01,     0,     0,     0,  0.01,     0,     0,     0,     0]
  - [ 0.01,  0.01,     0,     0,     0,  0.01,     0, -0.01,     0,     0,  0.02,     0, -0.04,     1,  0.01,  0.01,  0.01, -0.01, -0.07,  0.01,     0,     0,  0.01,     0,     0,     0,     0,     0,     0,     0]
  - [ 0.01,     0,     0,     0,  0.01, -0.02,  0.02, -0.04,  0.08, -0.15,     0,     0,  0.02,  0.01,     1,     0,     0,  0.01,     0, -0.22,     0,     0,     0,     0,     0,     0,  0.01, -0.05,     0,     0]
  - [  0.1,  0.04,  0.01,  0.01,  0.01,  0.05,  0.01,  0.01,  0.01,     0,   0.1,     0,  0.02,  0.01,     0,     1, -0.31, -0.16, -0.09, -0.01,     0,     0,     0,     0,     0,     0,     0,     0,  0.03,     0]
  - [ 0.01,  0.02,  0.01,  0.01,  0.01,  0.02,  0.02,     0,  0.01,     0,  0.01, -0.03,  0.02,  0.01,     0, -0.31,     1,  0.03,  0.03,  0.01,     0,  0.01,     0,     0,     0,  0.01,  0.01,     0,     0, -0.01]
  - [ 0.02,  0.02,  0.01,  0.01,  0.01,  0.01,  0.01,     0,  0.01,     0,  0.02,  0.01, -0.08, -0.01,  0.01, -0.16,  0.03,     1, -0.02,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0]
  - [ 0.02,  0.02,  0.01,  0.03,  0.01,  0.01,     0,  0.01,     0,     0,  0.05,     0,  0.01, -0.07,     0, -0.09,  0.03, -0.02,     1,     0,     0,     0,  0.02,     0,     0,  0.01,     0,     0,  0.01,     0]
  - [    0,     0,     0,     0,  0.07,     0,     0,  0.01, -0.01,  0.02,     0,     0,     0,  0.01, -0.22, -0.01,  0.01,     0,     0,     1,     0,     0,     0,  0.03,     0,     0,     0,  0.03,     0,     0]
  - [    0,     0,     0,     0,     0,     0,     0,     0, -0.01,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     1, -0.02, -0.01,     0,     0,     0,     0,     0,     0,     0]
  - [    0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,  0.01,     0,     0,     0,  0.01,     0,     0,     0, -0.02,     1, -0.04,     0,     0,     0,     0,     0,     0,     0]
  - [    0,     0,     0,     0,     0,     0,     0,     0,     0,     0,  0.01,     0,     0,  0.01,     0,     0,     0,     0,  0.02,     0, -0.01, -0.04,     1,     0,     0,     0,     0,     0,     0,     0]
  - [    0,     0,     0,     0,  0.08,     0,     0,     0,  0.01, -0.01,     0,     0,     0,     0,     0,     0,     0,     0,     0,  0.03,     0,     0,     0,     1,     0,     0,     0,  0.03,     0,     0]
  - [ 0.01,     0,     0,     0,     0,  0.01,     0,     0,     0,     0,  0.01,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     1, -0.23, -0.12,  0.01, -0.01,     0]
  - [ 0.01,     0,     0,     0,     0,     0,     0,     0,     0,     0,  0.01,     0,  0.01,     0,     0,     0,  0.01,     0,  0.01,     0,     0,     0,     0,     0, -0.23,     1,  0.02,     0,     0, -0.01]
  - [ 0.01,     0,     0,     0,     0,     0,     0,     0,     0,     0,  0.01,     0,     0,     0,  0.01,     0,  0.01,     0,     0,     0,     0,     0,     0,     0, -0.12,  0.02,     1, -0.08,     0,     0]
  - [    0,     0,     0,     0,  0.06,     0,     0,     0,  0.01,     0,     0,     0,     0,     0, -0.05,     0,     0,     0,     0,  0.03,     0,     0,     0,  0.03,  0.01,     0, -0.08,     1,     0,     0]
  - [ 0.07,  0.01,     0,     0,     0,  0.03,     0,     0,     0,     0,  0.08,     0,     0,     0,     0,  0.03,     0,     0,  0.01,     0,     0,     0,     0,     0, -0.01,     0,     0,     0,     1,  -0.4]
  - [    0, -0.01,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0, -0.01,     0,     0,     0,     0,     0,     0,     0,     0, -0.01,     0,     0,  -0.4,     1]
