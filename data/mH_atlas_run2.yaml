title: Higgs mass, ATLAS Run 2
reference: ATLAS, arXiv:2308.04775
contains: [ATLAS Run 2 mH]
measurements:
  - {observable: mH, label: atlas_run2, value: 125.10, error: 0.11}
