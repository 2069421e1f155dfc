title: Effective angle, D0
reference: CDF and D0, Phys. Rev. D 97, 112007
note: It shares parton-density errors with the other hadron-collider angles, which are neglected.
contains: [D0 sin2_l]
measurements:
  - {observable: sin2_l, label: d0, value: 0.23095, error: 0.00040}
