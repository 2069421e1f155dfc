title: W mass, LHC-TeV average of 2023 with CDF
reference: LHC-TeV W mass working group, arXiv:2308.09417
note: Its inputs have a compatibility of 0.5%.
contains: [LEP mW, CDF mW, D0 mW, ATLAS mW, LHCb mW]
measurements:
  - {observable: mW, value: 80.3946, error: 0.0115}
