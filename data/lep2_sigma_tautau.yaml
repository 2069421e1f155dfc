title: LEP 2 cross sections of tau pairs
reference: LEP, arXiv:1302.3415
note: >-
  The figures are from one transcription of table 3.4, in a branch of flavio. Below 180 GeV that
  has only their ratios to the prediction. In place of the report's matrix, the systematic error
  is fully correlated between the energies.
contains: [LEP 2 sigma_tautau]
measurements:
  - {observable: sigma_tautau_130.2GeV, value: 9.020, error: 0.944, shared_errors: {lep2_sigma_tautau: 0.175}}
  - {observable: sigma_tautau_136.2GeV, value: 7.167, error: 0.851, shared_errors: {lep2_sigma_tautau: 0.143}}
  - {observable: sigma_tautau_161.3GeV, value: 5.715, error: 0.553, shared_errors: {lep2_sigma_tautau: 0.139}}
  - {observable: sigma_tautau_172.1GeV, value: 4.053, error: 0.469, shared_errors: {lep2_sigma_tautau: 0.092}}
  - {observable: sigma_tautau_182.7GeV, value: 3.367, error: 0.174, shared_errors: {lep2_sigma_tautau: 0.049}}
  - {observable: sigma_tautau_188.6GeV, value: 3.204, error: 0.107, shared_errors: {lep2_sigma_tautau: 0.032}}
  - {observable: sigma_tautau_191.6GeV, value: 2.860, error: 0.246, shared_errors: {lep2_sigma_tautau: 0.032}}
  - {observable: sigma_tautau_195.5GeV, value: 2.961, error: 0.152, shared_errors: {lep2_sigma_tautau: 0.029}}
  - {observable: sigma_tautau_199.5GeV, value: 2.952, error: 0.148, shared_errors: {lep2_sigma_tautau: 0.029}}
  - {observable: sigma_tautau_201.6GeV, value: 2.838, error: 0.208, shared_errors: {lep2_sigma_tautau: 0.022}}
  - {observable: sigma_tautau_204.9GeV, value: 2.783, error: 0.149, shared_errors: {lep2_sigma_tautau: 0.028}}
  - {observable: sigma_tautau_206.6GeV, value: 2.502, error: 0.109, shared_errors: {lep2_sigma_tautau: 0.029}}
