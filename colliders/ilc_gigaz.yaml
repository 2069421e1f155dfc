title: ILC GigaZ
reference: 'A linear collider with a run at the Z pole, as SMEFiT has it'
note: 'The run at the Z pole alone: the masses and couplings keep the errors that they have today.'
theory: conservative
replaces: [R_l, A_l]
measurements:
  - {observable: Gamma_Z, error: 0.00012}
  - {observable: R_e, error: 0.011}
  - {observable: R_mu, error: 0.0059}
  - {observable: R_tau, error: 0.0093}
  - {observable: R_b, error: 0.00015}
  - {observable: R_c, error: 0.00052}
  - {observable: A_e, error: 8.1e-05}
  - {observable: A_mu, error: 8.5e-05}
  - {observable: A_tau, error: 8.5e-05}
  - {observable: A_b, error: 0.00051}
  - {observable: A_c, error: 0.00042}
