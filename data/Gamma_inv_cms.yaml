title: Invisible Z width, CMS
reference: CMS, Phys. Lett. B 842, 137563
contains: [CMS Gamma_inv]
measurements:
  - {observable: Gamma_inv, label: cms, value: 0.523, error: [0.003, 0.016]}
