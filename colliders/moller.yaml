title: MOLLER
reference: "MOLLER's expected error; the theory error is from arXiv:2202.11976"
theory: present
theory_errors: {theory_QW_e: 0.00024}
measurements:
  - {observable: QW_e, error: 0.0011}
