title: One signal strength for all Higgs rates, CMS Run 2
reference: CMS, arXiv:2602.18611
note: It supersedes arXiv:2207.00043, and suits only a model that scales all rates alike, such as singlet.
sqrt_s: 13
contains: [CMS Run 2 Higgs rates, CMS Run 2 H to Z gamma]
measurements:
  - {observable: mu_inclusive_all, label: cms, value: 1.014, error_up: 0.055, error_down: 0.053}
