title: W mass, CDF 2012
reference: CDF, Phys. Rev. Lett. 108, 151803
note: Superseded by mW_cdf_2022.
contains: [CDF mW]
measurements:
  - {observable: mW, label: cdf_2012, value: 80.387, error: [0.012, 0.015]}
