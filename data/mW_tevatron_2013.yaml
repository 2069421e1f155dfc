title: W mass, CDF and D0 combined in 2013
reference: CDF and D0 (2013), as listed in flavio 2.7.1
contains: [CDF mW, D0 mW]
measurements:
  - {observable: mW, label: tevatron_2013, value: 80.387, error: 0.016}
