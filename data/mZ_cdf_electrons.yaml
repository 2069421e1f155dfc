title: Z mass, CDF with electrons
reference: CDF, Science 376, 170
note: It shares events with mW_cdf_2022.
contains: [CDF electron mZ]
measurements:
  - {observable: mZ, label: cdf_electrons, value: 91.1943, error: [0.0138, 0.0076]}
