title: Higgs mass, ATLAS Runs 1 and 2
reference: ATLAS, arXiv:2308.04775
contains: [ATLAS Run 1 mH, ATLAS Run 2 mH]
measurements:
  - {observable: mH, label: atlas, value: 125.11, error: 0.11}
