title: Effective angle, a new fit to the CMS data at 13 TeV
reference: arXiv:2601.20717
note: It takes the place of sin2_l_cms_13tev, whose data it fits.
contains: [CMS 13 TeV sin2_l]
measurements:
  - {observable: sin2_l, label: cms_refit, value: 0.23156, error: 0.00024}
