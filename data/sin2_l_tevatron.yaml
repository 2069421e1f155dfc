title: Effective angle, CDF and D0 combined
reference: CDF and D0, Phys. Rev. D 97, 112007
note: It shares parton-density errors with the other hadron-collider angles, which are neglected.
contains: [CDF sin2_l, D0 sin2_l]
measurements:
  - {observable: sin2_l, label: tevatron, value: 0.23148, error: 0.00033}
