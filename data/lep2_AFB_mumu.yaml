title: LEP 2 asymmetries of muon pairs
reference: LEP, arXiv:1302.3415
note: >-
  The figures are from one transcription of table 3.4, in a branch of flavio. It lacks the
  energies below 180 GeV, which are left out. In place of the report's matrix, the systematic
  error is fully correlated between the energies.
contains: [LEP 2 AFB_mumu]
measurements:
  - {observable: AFB_mumu_182.7GeV, value: 0.564, error: 0.034, shared_errors: {lep2_AFB_mumu: 0.008}}
  - {observable: AFB_mumu_188.6GeV, value: 0.571, error: 0.020, shared_errors: {lep2_AFB_mumu: 0.005}}
  - {observable: AFB_mumu_191.6GeV, value: 0.551, error: 0.051, shared_errors: {lep2_AFB_mumu: 0.007}}
  - {observable: AFB_mumu_195.5GeV, value: 0.592, error: 0.030, shared_errors: {lep2_AFB_mumu: 0.005}}
  - {observable: AFB_mumu_199.5GeV, value: 0.519, error: 0.031, shared_errors: {lep2_AFB_mumu: 0.005}}
  - {observable: AFB_mumu_201.6GeV, value: 0.547, error: 0.045, shared_errors: {lep2_AFB_mumu: 0.005}}
  - {observable: AFB_mumu_204.9GeV, value: 0.556, error: 0.034, shared_errors: {lep2_AFB_mumu: 0.004}}
  - {observable: AFB_mumu_206.6GeV, value: 0.535, error: 0.028, shared_errors: {lep2_AFB_mumu: 0.004}}
