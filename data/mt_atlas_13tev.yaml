title: Top mass, ATLAS boosted tops at 13 TeV
reference: ATLAS, Phys. Lett. B 867, 139608
note: This is a generator mass, with no error for reading it as the pole mass.
contains: [ATLAS 13 TeV mt]
measurements:
  - {observable: mt, label: atlas_13tev, value: 172.95, error: [0.27, 0.46]}
