title: W mass, CDF 2022
reference: CDF, Science 376, 170
note: It disagrees with the other results, and shares events with CDF's mZ.
contains: [CDF mW]
measurements:
  - {observable: mW, label: cdf_2022, value: 80.4335, error: [0.0064, 0.0069]}
