title: CMS W branching ratios by flavour
reference: CMS, arXiv:2201.07861
note: The correlations between the rows are neglected.
contains: [CMS W branching ratios]
measurements:
  - {observable: BR_W_e, label: cms, value: 0.1083, error: 0.0010}
  - {observable: BR_W_mu, label: cms, value: 0.1094, error: 0.0008}
  - {observable: BR_W_tau, label: cms, value: 0.1077, error: 0.0022}
