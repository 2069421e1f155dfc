title: Z mass, PDG 2024 average
reference: PDG 2024
contains: [LEP mZ, CDF muon mZ, CDF electron mZ]
measurements:
  - {observable: mZ, value: 91.1880, error: 0.0020}
