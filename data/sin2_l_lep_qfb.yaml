title: Effective angle, from LEP's hadronic charge asymmetry Q_FB
reference: LEP and SLD, Phys. Rept. 427 (2006) 257, arXiv:hep-ex/0509008
contains: [LEP Q_FB]
measurements:
  - {observable: sin2_l, label: lep_qfb, value: 0.2324, error: 0.0012}
