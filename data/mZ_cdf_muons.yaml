title: Z mass, CDF with muons
reference: CDF, Science 376, 170
note: It shares events with mW_cdf_2022.
contains: [CDF muon mZ]
measurements:
  - {observable: mZ, label: cdf_muons, value: 91.1920, error: [0.0064, 0.0040]}
