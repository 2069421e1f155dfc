title: FCC-ee 2025
reference: "FCC-ee's input to the European Strategy in 2025, as SMEFiT has it; mt from arXiv:2503.18713"
note: 'The errors of the rows are experimental. Those of extracting the observables come with the theory scenario, and here for mt.'
theory: conservative
replaces: [R_l, A_l]
extraction_errors: {mt: 0.035}
measurements:
  - {observable: mZ, error: 0.0001, recalled: true}
  - {observable: Gamma_Z, error: 1.3e-05}
  - {observable: sigma_had, error: 0.0008}
  - {observable: R_e, error: 8.5e-05}
  - {observable: R_mu, error: 6.9e-05}
  - {observable: R_tau, error: 7.4e-05}
  - {observable: R_b, error: 4.3e-07}
  - {observable: R_c, error: 4.5e-07}
  - {observable: A_e, error: 1.35e-05}
  - {observable: A_mu, error: 3.2e-05}
  - {observable: A_tau, error: 3.4e-05}
  - {observable: A_b, error: 9.8e-05}
  - {observable: A_c, error: 6e-05}
  - {observable: AFB_b, error: 5.7e-06}
  - {observable: AFB_c, error: 7.1e-06}
  - {observable: mW, error: 0.00024, recalled: true}
  - {observable: Gamma_W, error: 0.00034}
  - {observable: mt, error: 0.0068}
  - {observable: alpha_s, error: 0.0001, recalled: true}
  - {observable: alpha_mZ, error: 4.8e-08}
