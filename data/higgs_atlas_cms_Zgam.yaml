title: Higgs signal strength in Z gamma, ATLAS and CMS Run 2
reference: ATLAS and CMS, Phys. Rev. Lett. 132, 021803
note: It takes the inclusive production mix.
sqrt_s: 13
contains: [ATLAS Run 2 H to Z gamma, CMS Run 2 H to Z gamma]
measurements:
  - {observable: mu_inclusive_Zgam, label: atlas_cms, value: 2.2, error: 0.7}
