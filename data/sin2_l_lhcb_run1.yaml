title: Effective angle, LHCb at 7 and 8 TeV
reference: LHCb, arXiv:1509.07645
note: It shares parton-density errors with the other hadron-collider angles, which are neglected.
contains: [LHCb Run 1 sin2_l]
measurements:
  - {observable: sin2_l, label: lhcb_run1, value: 0.2314, error: 0.0011}
