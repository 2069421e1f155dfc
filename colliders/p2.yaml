title: P2
reference: "P2's expected error of 0.13 % on the weak mixing angle"
note: 'The error of QW_p is derived from that of the angle.'
theory: present
measurements:
  - {observable: QW_p, error: 0.0013}
