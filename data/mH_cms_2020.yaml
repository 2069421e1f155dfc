title: Higgs mass, CMS Run 1 and 2016
reference: CMS, Phys. Lett. B 805, 135425
contains: [CMS Run 1 mH, CMS Run 2 mH, CMS Run 2 mH from photons]
measurements:
  - {observable: mH, label: cms_2020, value: 125.38, error: 0.14}
