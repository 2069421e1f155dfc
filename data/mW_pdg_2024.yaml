title: "W mass, PDG 2024: the LHC-TeV average of 2023 without CDF"
reference: LHC-TeV W mass working group, arXiv:2308.09417
contains: [LEP mW, D0 mW, ATLAS mW, LHCb mW]
measurements:
  - {observable: mW, value: 80.3692, error: 0.0133}
