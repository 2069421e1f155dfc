title: Top mass, ATLAS and CMS Run 1
reference: ATLAS and CMS, Phys. Rev. Lett. 132, 261902
note: This is a generator mass, with no error for reading it as the pole mass.
contains: [LHC Run 1 mt]
measurements:
  - {observable: mt, label: lhc_run1, value: 172.52, error: [0.14, 0.30]}
