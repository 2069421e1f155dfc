title: W mass, LHCb
reference: LHCb, JHEP 01 (2022) 036
contains: [LHCb mW]
measurements:
  - {observable: mW, label: lhcb, value: 80.354, error: [0.023, 0.022]}
