title: Strong coupling, PDG 2024 world average
reference: PDG 2024
note: It includes the Z-pole determination; beside the lineshape, use alpha_s_flag_2024.
contains: [lattice alpha_s, LEP Z lineshape]
measurements:
  - {observable: alpha_s, value: 0.1180, error: 0.0009}
