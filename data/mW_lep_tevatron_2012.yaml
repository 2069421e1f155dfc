title: W mass, LEP and Tevatron average of 2012
reference: LEP and Tevatron average (2012), as listed in HEPfit
contains: [LEP mW, CDF mW, D0 mW]
measurements:
  - {observable: mW, value: 80.385, error: 0.015}
