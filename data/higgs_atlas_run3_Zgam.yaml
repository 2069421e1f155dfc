title: Higgs signal strength in Z gamma, ATLAS Runs 2 and 3
reference: ATLAS, arXiv:2507.12598
note: It takes the inclusive production mix at 13 TeV, and overlaps higgs_atlas_cms_Zgam.
sqrt_s: 13
contains: [ATLAS Run 2 H to Z gamma, ATLAS Run 3 H to Z gamma]
measurements:
  - {observable: mu_inclusive_Zgam, label: atlas, value: 1.3, error_up: 0.6, error_down: 0.5}
