title: Strong coupling, ALPHA's lattice result
reference: ALPHA, Nature 652, 328
note: It shares data with FLAG's average. The figure was seen only as another author quotes it.
contains: [lattice alpha_s]
measurements:
  - {observable: alpha_s, label: alpha, value: 0.11876, error: 0.00058}
