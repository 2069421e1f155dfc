title: Higgs signal strengths, ATLAS Run 2, 139/fb
reference: ATLAS, Nature 607 (2022) 52, arXiv:2207.00092
note: >-
  As transcribed in Lilith. The shared errors are the relative errors of the Standard Model
  prediction, taken at mu = 1 and fully correlated between rows with the same leading production
  mode. The correlation of +0.26 between the ggF and VH rows of ZZ may have lost a minus sign,
  which would move kV by 0.001 and kF by 0.004.
sqrt_s: 13
contains: [ATLAS Run 2 Higgs rates]
measurements:
  - {observable: mu_ggF+bbH_gamgam, label: atlas, value: 1.0377, error_up: 0.103, error_down: 0.09916, shared_errors: {sm_ggF: 0.0619}}
  - {observable: mu_VBF_gamgam, label: atlas, value: 1.3576, error_up: 0.29687, error_down: 0.26491, shared_errors: {sm_VBF: 0.0269}}
  - {observable: mu_WH_gamgam, label: atlas, value: 1.528, error_up: 0.5604, error_down: 0.50742, shared_errors: {sm_WH: 0.0276}}
  - {observable: mu_ZH_gamgam, label: atlas, value: -0.22116, error_up: 0.6056, error_down: 0.54052, shared_errors: {sm_ZH: 0.0417}}
  - {observable: mu_ttH_gamgam, label: atlas, value: 0.90103, error_up: 0.32752, error_down: 0.30859, shared_errors: {sm_ttH: 0.1023}}
  - {observable: mu_tH_gamgam, label: atlas, value: 2.6099, error_up: 4.2259, error_down: 3.3784, shared_errors: {sm_tH: 0.0970}}
  - {observable: mu_ggF+bbH_ZZ, label: atlas, value: 0.95157, error_up: 0.10984, error_down: 0.1047, shared_errors: {sm_ggF: 0.0612}}
  - {observable: mu_VBF_ZZ, label: atlas, value: 1.3313, error_up: 0.51944, error_down: 0.43235, shared_errors: {sm_VBF: 0.0253}}
  - {observable: mu_VH_ZZ, label: atlas, value: 1.4999, error_up: 1.1664, error_down: 0.93885, shared_errors: {sm_VH: 0.0280}}
  - {observable: mu_ttH+tH_ZZ, label: atlas, value: 1.6832, error_up: 1.6821, error_down: 1.1065, shared_errors: {sm_ttH: 0.0888}}
  - {observable: mu_ggF+bbH_WW, label: atlas, value: 1.1402, error_up: 0.13022, error_down: 0.12581, shared_errors: {sm_ggF: 0.0612}}
  - {observable: mu_VBF_WW, label: atlas, value: 1.1284, error_up: 0.19453, error_down: 0.1835, shared_errors: {sm_VBF: 0.0253}}
  - {observable: mu_WH_WW, label: atlas, value: 2.2639, error_up: 1.2116, error_down: 1.0218, shared_errors: {sm_WH: 0.0259}}
  - {observable: mu_ZH_WW, label: atlas, value: 2.8611, error_up: 1.8361, error_down: 1.3348, shared_errors: {sm_ZH: 0.0406}}
  - {observable: mu_ttH+tH_WW, label: atlas, value: 1.639, error_up: 0.64953, error_down: 0.61363, shared_errors: {sm_ttH: 0.0888}}
  - {observable: mu_ggF+bbH_tautau, label: atlas, value: 0.89788, error_up: 0.29101, error_down: 0.25638, shared_errors: {sm_ggF: 0.0612}}
  - {observable: mu_VBF_tautau, label: atlas, value: 0.99778, error_up: 0.20661, error_down: 0.1826, shared_errors: {sm_VBF: 0.0254}}
  - {observable: mu_VH_tautau, label: atlas, value: 1.0037, error_up: 0.62433, error_down: 0.59479, shared_errors: {sm_VH: 0.0282}}
  - {observable: mu_ttH+tH_tautau, label: atlas, value: 1.3731, error_up: 0.85932, error_down: 0.75279, shared_errors: {sm_ttH: 0.0888}}
  - {observable: mu_WH_bb, label: atlas, value: 1.0585, error_up: 0.28364, error_down: 0.26408, shared_errors: {sm_WH: 0.0196}}
  - {observable: mu_ZH_bb, label: atlas, value: 1.0008, error_up: 0.2459, error_down: 0.2256, shared_errors: {sm_ZH: 0.0368}}
  - {observable: mu_ttH+tH_bb, label: atlas, value: 0.34799, error_up: 0.34131, error_down: 0.32988, shared_errors: {sm_ttH: 0.0858}}
  - {observable: mu_ggF+VBF+bbH_bb, label: atlas, value: 0.98031, error_up: 0.37558, error_down: 0.36282, shared_errors: {sm_ggF: 0.0523}}
  - {observable: mu_ggF+bbH+ttH_mumu, label: atlas, value: 0.53722, error_up: 0.8908, error_down: 0.88495, shared_errors: {sm_ggF: 0.0607}, contains: [ATLAS Run 2 H to muons]}
  - {observable: mu_VBF+VH_mumu, label: atlas, value: 2.3139, error_up: 1.33, error_down: 1.2576, shared_errors: {sm_VBF: 0.0241}, contains: [ATLAS Run 2 H to muons]}
correlation:
  - [    1, -0.15, -0.04, -0.04,  0.05,  0.01,  0.06,     0, -0.01,     0,   0.1,    0,  0.01,  0.01,  0.01,  0.08, -0.06, -0.01,     0,  0.01,  0.01, 0.01, 0.01, -0.01,     0]
  - [-0.15,     1,     0, -0.01,  0.04, -0.03,     0,  0.06,  0.01,     0,     0, 0.16,     0,     0,  0.01, -0.04,  0.29,  0.03,     0,     0,  0.01, 0.01, 0.01, -0.01,  0.03]
  - [-0.04,     0,     1, -0.36,  0.03, -0.11,     0,  0.01,  0.01,     0,  0.01, 0.01,     0, -0.01,  0.01,  0.02,     0,  0.01,     0,  0.02,  0.02,    0,    0,     0,     0]
  - [-0.04, -0.01, -0.36,     1,     0, -0.04,     0,     0,  0.01,     0,     0,    0,     0, -0.01,     0,  0.01, -0.01,  0.01,     0, -0.01, -0.04,    0,    0,     0,     0]
  - [ 0.05,  0.04,  0.03,     0,     1, -0.45,  0.01,     0,     0,  0.01,  0.01, 0.01,     0,     0, -0.01,     0,  0.01,     0,  0.02,     0,     0, 0.01,    0,     0,     0]
  - [ 0.01, -0.03, -0.11, -0.04, -0.45,     1,     0,     0,     0,  0.01,     0,    0,     0,     0,     0,     0, -0.01,     0,     0,     0,     0, 0.01,    0,     0,     0]
  - [ 0.06,     0,     0,     0,  0.01,     0,     1, -0.23,  0.26,  0.02,  0.09, 0.01,     0,     0,  0.01,  0.03,     0, -0.01,     0,  0.01,  0.01, 0.01,    0, -0.01,     0]
  - [    0,  0.06,  0.01,     0,     0,     0, -0.23,     1, -0.04,     0,     0, 0.04,     0,     0,     0,  0.01,  0.04,  0.01,     0,     0,     0,    0,    0,     0,  0.01]
  - [-0.01,  0.01,  0.01,  0.01,     0,     0,  0.26, -0.04,     1, -0.18, -0.02, 0.01,     0, -0.01,  0.02,  0.01,     0,  0.01,     0,     0,     0,    0,    0,  0.01,     0]
  - [    0,     0,     0,     0,  0.01,  0.01,  0.02,     0, -0.18,     1,     0,    0,     0,     0, -0.11,     0,     0,     0,  0.02,     0,     0, 0.01,    0,     0,     0]
  - [  0.1,     0,  0.01,     0,  0.01,     0,  0.09,     0, -0.02,     0,     1, -0.1,  0.01,  0.01,  0.02,  0.02,     0, -0.01,  0.01,  0.01,  0.01, 0.01, 0.01, -0.01,  0.01]
  - [    0,  0.16,  0.01,     0,  0.01,     0,  0.01,  0.04,  0.01,     0,  -0.1,    1,     0,     0,  0.01,  0.03,  0.11,  0.02,  0.01,  0.01,     0, 0.01, 0.01,     0,  0.01]
  - [ 0.01,     0,     0,     0,     0,     0,     0,     0,     0,     0,  0.01,    0,     1, -0.05, -0.01,     0,     0,     0,     0,     0,     0,    0,    0,     0,     0]
  - [ 0.01,     0, -0.01, -0.01,     0,     0,     0,     0, -0.01,     0,  0.01,    0, -0.05,     1,     0,  0.01,     0, -0.01,     0,  0.01,  0.01,    0,    0,     0,     0]
  - [ 0.01,  0.01,  0.01,     0, -0.01,     0,  0.01,     0,  0.02, -0.11,  0.02, 0.01, -0.01,     0,     1,  0.01,     0,  0.01, -0.32,  0.01,  0.01,    0,    0,     0,     0]
  - [ 0.08, -0.04,  0.02,  0.01,     0,     0,  0.03,  0.01,  0.01,     0,  0.02, 0.03,     0,  0.01,  0.01,     1, -0.28, -0.33, -0.02,  0.01,     0,    0,    0,     0,     0]
  - [-0.06,  0.29,     0, -0.01,  0.01, -0.01,     0,  0.04,     0,     0,     0, 0.11,     0,     0,     0, -0.28,     1,  0.09,  0.01,     0,  0.01,    0, 0.01, -0.01,  0.02]
  - [-0.01,  0.03,  0.01,  0.01,     0,     0, -0.01,  0.01,  0.01,     0, -0.01, 0.02,     0, -0.01,  0.01, -0.33,  0.09,     1, -0.01,     0,     0,    0,    0,  0.01,     0]
  - [    0,     0,     0,     0,  0.02,     0,     0,     0,     0,  0.02,  0.01, 0.01,     0,     0, -0.32, -0.02,  0.01, -0.01,     1,     0,     0, 0.02,    0,     0,     0]
  - [ 0.01,     0,  0.02, -0.01,     0,     0,  0.01,     0,     0,     0,  0.01, 0.01,     0,  0.01,  0.01,  0.01,     0,     0,     0,     1,  0.01, 0.01,    0,     0,     0]
  - [ 0.01,  0.01,  0.02, -0.04,     0,     0,  0.01,     0,     0,     0,  0.01,    0,     0,  0.01,  0.01,     0,  0.01,     0,     0,  0.01,     1,    0,    0,     0,     0]
  - [ 0.01,  0.01,     0,     0,  0.01,  0.01,  0.01,     0,     0,  0.01,  0.01, 0.01,     0,     0,     0,     0,     0,     0,  0.02,  0.01,     0,    1,    0,     0,     0]
  - [ 0.01,  0.01,     0,     0,     0,     0,     0,     0,     0,     0,  0.01, 0.01,     0,     0,     0,     0,  0.01,     0,     0,     0,     0,    0,    1,     0,     0]
  - [-0.01, -0.01,     0,     0,     0,     0, -0.01,     0,  0.01,     0, -0.01,    0,     0,     0,     0,     0, -0.01,  0.01,     0,     0,     0,    0,    0,     1, -0.29]
  - [    0,  0.03,     0,     0,     0,     0,     0,  0.01,     0,     0,  0.01, 0.01,     0,     0,     0,     0,  0.02,     0,     0,     0,     0,    0,    0, -0.29,     1]
