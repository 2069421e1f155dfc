title: Top mass, CMS lepton+jets at 13 TeV
reference: CMS, Eur. Phys. J. C 83, 963
note: This is a generator mass, with no error for reading it as the pole mass.
contains: [CMS 13 TeV mt]
measurements:
  - {observable: mt, label: cms_13tev, value: 171.77, error: 0.37}
