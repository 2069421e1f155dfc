title: Effective angle, CMS at 8 TeV
reference: CMS, arXiv:1806.00863
note: It shares parton-density errors with the other hadron-collider angles, which are neglected.
contains: [CMS 8 TeV sin2_l]
measurements:
  - {observable: sin2_l, label: cms_8tev, value: 0.23101, error: 0.00053}
