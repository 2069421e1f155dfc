title: Effective angle, PDG 2026 average
reference: PDG 2026, Int. J. Mod. Phys. A 41, 2630011
note: It includes LEP, SLD and the hadron colliders.
contains:
  - LEP lepton AFB
  - LEP tau polarisation
  - SLD lepton asymmetries
  - LEP AFB_b
  - LEP AFB_c
  - LEP Q_FB
  - CDF sin2_l
  - D0 sin2_l
  - ATLAS 7 TeV sin2_l
  - CMS 8 TeV sin2_l
  - LHCb Run 1 sin2_l
  - CMS 13 TeV sin2_l
  - LHCb 13 TeV sin2_l
measurements:
  - {observable: sin2_l, value: 0.23148, error: 0.00012}
