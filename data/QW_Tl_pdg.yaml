title: Weak charge of thallium, PDG average
reference: PDG, review of the electroweak model
note: >-
  The figure is as one other paper quotes it.
contains: [Seattle thallium parity violation]
measurements:
  - {observable: QW_Tl, value: -116.4, error: 3.6}
