title: HL-LHC 2025
reference: "HEPfit's HL-LHC estimates; arXiv:2206.08326; mt from a talk, probably after arXiv:2504.00672"
note: 'The errors of hl_lhc, with newer ones for mt and mH.'
theory: present
replaces: [higgs_rates]
measurements:
  - {observable: mW, error: 0.0068}
  - {observable: sin2_l, error: 0.00015}
  - {observable: mt, error: 0.2}
  - {observable: mH, error: 0.021, recalled: true}
  - {observable: mu_ggF_bb, error: 0.191, sqrt_s: 14}
  - {observable: mu_ggF_ZZ, error: 0.025, sqrt_s: 14}
  - {observable: mu_ggF_WW, error: 0.025, sqrt_s: 14}
  - {observable: mu_ggF_tautau, error: 0.045, sqrt_s: 14}
  - {observable: mu_ggF_gamgam, error: 0.025, sqrt_s: 14}
  - {observable: mu_ggF_Zgam, error: 0.244, sqrt_s: 14}
  - {observable: mu_ggF_mumu, error: 0.111, sqrt_s: 14}
  - {observable: mu_VBF_ZZ, error: 0.095, sqrt_s: 14}
  - {observable: mu_VBF_WW, error: 0.055, sqrt_s: 14}
  - {observable: mu_VBF_tautau, error: 0.039, sqrt_s: 14}
  - {observable: mu_VBF_gamgam, error: 0.079, sqrt_s: 14}
  - {observable: mu_VBF_Zgam, error: 0.512, sqrt_s: 14}
  - {observable: mu_VBF_mumu, error: 0.307, sqrt_s: 14}
  - {observable: mu_WH_bb, error: 0.083, sqrt_s: 14}
  - {observable: mu_WH_ZZ, error: 0.321, sqrt_s: 14}
  - {observable: mu_WH_WW, error: 0.099, sqrt_s: 14}
  - {observable: mu_WH_gamgam, error: 0.099, sqrt_s: 14}
  - {observable: mu_ZH_bb, error: 0.046, sqrt_s: 14}
  - {observable: mu_ZH_ZZ, error: 0.583, sqrt_s: 14}
  - {observable: mu_ZH_WW, error: 0.128, sqrt_s: 14}
  - {observable: mu_ZH_gamgam, error: 0.132, sqrt_s: 14}
  - {observable: mu_ttH_bb, error: 0.107, sqrt_s: 14}
  - {observable: mu_ttH_ZZ, error: 0.152, sqrt_s: 14}
  - {observable: mu_ttH_WW, error: 0.066, sqrt_s: 14}
  - {observable: mu_ttH_tautau, error: 0.102, sqrt_s: 14}
  - {observable: mu_ttH_gamgam, error: 0.059, sqrt_s: 14}
