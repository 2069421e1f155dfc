title: Effective angle, CMS at 13 TeV
reference: CMS, Phys. Lett. B 866, 139526
note: It shares parton-density errors with the other hadron-collider angles, which are neglected.
contains: [CMS 13 TeV sin2_l]
measurements:
  - {observable: sin2_l, label: cms_13tev, value: 0.23152, error: 0.00031}
