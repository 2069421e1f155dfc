title: The latest W mass of each experiment
reference: LEP, D0, CDF, ATLAS, LHCb and CMS
note: >-
  The correlations between the hadron-collider results, mostly from parton densities, are
  neglected.
measurements:
  - observable: mW
    label: lep
    value: 80.376
    error: 0.033
    reference: LEP, Phys. Rept. 532 (2013) 119, arXiv:1302.3415
    contains: [LEP mW]
  - observable: mW
    label: d0
    value: 80.375
    error: [0.011, 0.020]
    reference: D0, Phys. Rev. Lett. 108, 151804
    contains: [D0 mW]
  - observable: mW
    label: cdf_2022
    value: 80.4335
    error: [0.0064, 0.0069]
    reference: CDF, Science 376, 170
    contains: [CDF mW]
  - observable: mW
    label: atlas_2024
    value: 80.3665
    error: [0.0098, 0.0125]
    reference: ATLAS, Eur. Phys. J. C 84, 1309
    contains: [ATLAS mW]
  - observable: mW
    label: lhcb
    value: 80.354
    error: [0.023, 0.022]
    reference: LHCb, JHEP 01 (2022) 036
    contains: [LHCb mW]
  - observable: mW
    label: cms_2024
    value: 80.3602
    error: [0.0024, 0.0096]
    reference: CMS, Nature 652, 321, arXiv:2412.13872
    contains: [CMS mW]
