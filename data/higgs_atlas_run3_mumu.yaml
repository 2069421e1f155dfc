title: Higgs signal strength in muons, ATLAS Runs 2 and 3
reference: ATLAS, Phys. Rev. Lett. 135, 231802
note: It takes the inclusive production mix at 13 TeV, and overlaps the two muon rows of higgs_atlas_run2_139fb.
sqrt_s: 13
contains: [ATLAS Run 2 H to muons, ATLAS Run 3 H to muons]
measurements:
  - {observable: mu_inclusive_mumu, label: atlas, value: 1.4, error: 0.4}
