title: Higgs mass, CMS Run 2 with four leptons
reference: CMS, Phys. Rev. D 111, 092014
contains: [CMS Run 2 mH]
measurements:
  - {observable: mH, label: cms_run2, value: 125.04, error: 0.12}
