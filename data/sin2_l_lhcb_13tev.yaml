title: Effective angle, LHCb at 13 TeV
reference: LHCb, JHEP 12 (2024) 026, arXiv:2410.02502
note: It shares parton-density errors with the other hadron-collider angles, which are neglected.
contains: [LHCb 13 TeV sin2_l]
measurements:
  - {observable: sin2_l, label: lhcb_13tev, value: 0.23147, error: 0.00050}
