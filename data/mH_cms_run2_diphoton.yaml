title: Higgs mass, CMS Run 2 with two photons
reference: CMS, CMS-PAS-HIG-24-007
note: It is preliminary.
contains: [CMS Run 2 mH from photons]
measurements:
  - {observable: mH, label: cms_diphoton, value: 125.14, error: [0.10, 0.11]}
