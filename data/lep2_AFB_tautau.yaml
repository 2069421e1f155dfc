title: LEP 2 asymmetries of tau pairs
reference: LEP, arXiv:1302.3415
note: >-
  The figures are from one transcription of table 3.4, in a branch of flavio. It lacks the
  energies below 180 GeV and 191.6 GeV, which are left out. In place of the report's matrix, the
  systematic error is fully correlated between the energies.
contains: [LEP 2 AFB_tautau]
measurements:
  - {observable: AFB_tautau_182.7GeV, value: 0.604, error: 0.044, shared_errors: {lep2_AFB_tautau: 0.011}}
  - {observable: AFB_tautau_188.6GeV, value: 0.590, error: 0.026, shared_errors: {lep2_AFB_tautau: 0.007}}
  - {observable: AFB_tautau_195.5GeV, value: 0.464, error: 0.044, shared_errors: {lep2_AFB_tautau: 0.008}}
  - {observable: AFB_tautau_199.5GeV, value: 0.539, error: 0.041, shared_errors: {lep2_AFB_tautau: 0.007}}
  - {observable: AFB_tautau_201.6GeV, value: 0.535, error: 0.058, shared_errors: {lep2_AFB_tautau: 0.009}}
  - {observable: AFB_tautau_204.9GeV, value: 0.618, error: 0.040, shared_errors: {lep2_AFB_tautau: 0.008}}
  - {observable: AFB_tautau_206.6GeV, value: 0.590, error: 0.034, shared_errors: {lep2_AFB_tautau: 0.010}}
