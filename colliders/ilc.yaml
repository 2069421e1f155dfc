title: ILC
reference: "HEPfit's estimates for the ILC at 250 GeV, with radiative return"
theory: future
fill_theory_errors: false
replaces: [R_l, A_l]
measurements:
  - {observable: mZ, error: 0.00073}
  - {observable: Gamma_Z, error: 0.0015}
  - {observable: R_e, error: 0.023}
  - {observable: R_mu, error: 0.023}
  - {observable: R_tau, error: 0.024}
  - {observable: R_b, error: 0.00023}
  - {observable: R_c, error: 0.00087}
  - {observable: A_e, error: 0.00015}
  - {observable: A_mu, error: 0.00082}
  - {observable: A_tau, error: 0.00086}
  - {observable: A_b, error: 0.00064}
  - {observable: A_c, error: 0.0014}
  - {observable: mW, error: 0.0025}
  - {observable: Gamma_W, error: 0.002}
  - {observable: mt, error: 0.4}
  - {observable: mH, error: 0.014}
  - {observable: alpha_s, error: 0.0002}
  - {observable: dalpha_had5, error: 0.00013}
