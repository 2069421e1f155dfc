title: W mass, PDG 2021 average
reference: PDG 2021
contains: [LEP mW, CDF mW, D0 mW, ATLAS mW]
measurements:
  - {observable: mW, value: 80.379, error: 0.012}
