title: Z mass, LHCb
reference: LHCb, Phys. Rev. Lett. 135, 161802
contains: [LHCb mZ]
measurements:
  - {observable: mZ, label: lhcb, value: 91.1857, error: [0.0083, 0.0039]}
