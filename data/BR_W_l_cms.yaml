title: CMS W branching ratio with lepton universality
reference: CMS, arXiv:2201.07861
contains: [CMS W branching ratios]
measurements:
  - {observable: BR_W_l, label: cms, value: 0.1089, error: [0.0001, 0.0008]}
