title: CEPC 2025
reference: 'arXiv:2205.08553, as SMEFiT rescaled it in 2025'
note: 'The errors of cepc, and those of mZ and mW, which cepc leaves as they are today.'
theory: conservative
replaces: [R_l, A_l]
measurements:
  - {observable: mZ, error: 0.0001, recalled: true}
  - {observable: mW, error: 0.0005, recalled: true}
  - {observable: Gamma_Z, error: 2.5e-05}
  - {observable: sigma_had, error: 0.002}
  - {observable: R_e, error: 0.0042}
  - {observable: R_mu, error: 0.0021}
  - {observable: R_tau, error: 0.0021}
  - {observable: R_b, error: 4.3e-05}
  - {observable: R_c, error: 0.00017}
  - {observable: A_e, error: 1.5e-05}
  - {observable: A_mu, error: 3.5e-05}
  - {observable: A_tau, error: 7e-05}
  - {observable: A_b, error: 0.00021}
  - {observable: A_c, error: 0.00031}
  - {observable: Gamma_W, error: 0.002}
  - {observable: alpha_mZ, error: 1.1e-06}
