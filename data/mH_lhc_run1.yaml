title: Higgs mass, ATLAS and CMS Run 1
reference: ATLAS and CMS, Phys. Rev. Lett. 114, 191803
contains: [ATLAS Run 1 mH, CMS Run 1 mH]
measurements:
  - {observable: mH, label: lhc_run1, value: 125.09, error: [0.21, 0.11]}
