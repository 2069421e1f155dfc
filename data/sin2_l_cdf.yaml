title: Effective angle, CDF
reference: CDF and D0, Phys. Rev. D 97, 112007
note: It shares parton-density errors with the other hadron-collider angles, which are neglected.
contains: [CDF sin2_l]
measurements:
  - {observable: sin2_l, label: cdf, value: 0.23221, error: 0.00046}
