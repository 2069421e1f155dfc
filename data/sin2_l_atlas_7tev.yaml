title: Effective angle, ATLAS at 7 TeV
reference: ATLAS, arXiv:1503.03709
note: It shares parton-density errors with the other hadron-collider angles, which are neglected.
contains: [ATLAS 7 TeV sin2_l]
measurements:
  - {observable: sin2_l, label: atlas_7tev, value: 0.2308, error: 0.0012}
