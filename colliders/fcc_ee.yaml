title: FCC-ee
reference: "HEPfit's Snowmass estimates for FCC-ee, with 6e12 Z bosons"
theory: future
fill_theory_errors: false
replaces: [R_l, A_l]
measurements:
  - {observable: mZ, error: 0.0001}
  - {observable: Gamma_Z, error: 2.5e-05}
  - {observable: sigma_had, error: 0.004}
  - {observable: R_e, error: 0.0062}
  - {observable: R_mu, error: 0.001}
  - {observable: R_tau, error: 0.0021}
  - {observable: R_b, error: 6.5e-05}
  - {observable: R_c, error: 0.00026}
  - {observable: A_e, error: 2.1e-05}
  - {observable: A_mu, error: 3e-05}
  - {observable: A_tau, error: 0.0002}
  - {observable: A_b, error: 0.00021}
  - {observable: A_c, error: 0.00024}
  - {observable: mW, error: 0.00038}
  - {observable: Gamma_W, error: 0.0011}
  - {observable: mt, error: 0.02}
  - {observable: mH, error: 0.0029}
  - {observable: alpha_s, error: 0.0002}
  - {observable: dalpha_had5, error: 2.7e-05}
