title: W mass, CMS 2024
reference: CMS, Nature 652, 321, arXiv:2412.13872
contains: [CMS mW]
measurements:
  - {observable: mW, label: cms_2024, value: 80.3602, error: [0.0024, 0.0096]}
