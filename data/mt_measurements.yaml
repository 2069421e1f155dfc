title: Direct top masses from the Tevatron and the LHC
reference: CDF, D0, ATLAS and CMS
note: These are generator masses. The correlations between them are neglected.
measurements:
  - observable: mt
    label: tevatron
    value: 174.30
    error: [0.35, 0.54]
    reference: CDF and D0, arXiv:1608.01881
    contains: [Tevatron mt]
  - observable: mt
    label: lhc_run1
    value: 172.52
    error: [0.14, 0.30]
    reference: ATLAS and CMS, Phys. Rev. Lett. 132, 261902
    contains: [LHC Run 1 mt]
  - observable: mt
    label: cms_13tev
    value: 171.77
    error: 0.37
    reference: CMS, Eur. Phys. J. C 83, 963
    contains: [CMS 13 TeV mt]
  - observable: mt
    label: atlas_13tev
    value: 172.95
    error: [0.27, 0.46]
    reference: ATLAS, Phys. Lett. B 867, 139608
    contains: [ATLAS 13 TeV mt]
