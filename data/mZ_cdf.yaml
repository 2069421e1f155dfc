title: Z mass, CDF, as combined by the PDG
reference: CDF, Science 376, 170; PDG 2026, Int. J. Mod. Phys. A 41, 2630011
note: It shares events with mW_cdf_2022.
contains: [CDF muon mZ, CDF electron mZ]
measurements:
  - {observable: mZ, label: cdf, value: 91.1923, error: 0.0071}
