title: LEP 2 cross sections of muon pairs
reference: LEP, arXiv:1302.3415
note: >-
  The figures are from one transcription of table 3.4, in a branch of flavio. Below 180 GeV that
  has only their ratios to the prediction. In place of the report's matrix, the systematic error
  is fully correlated between the energies.
contains: [LEP 2 sigma_mumu]
measurements:
  - {observable: sigma_mumu_130.2GeV, value: 8.606, error: 0.699, shared_errors: {lep2_sigma_mumu: 0.131}}
  - {observable: sigma_mumu_136.2GeV, value: 8.325, error: 0.692, shared_errors: {lep2_sigma_mumu: 0.109}}
  - {observable: sigma_mumu_161.3GeV, value: 4.580, error: 0.376, shared_errors: {lep2_sigma_mumu: 0.062}}
  - {observable: sigma_mumu_172.1GeV, value: 3.562, error: 0.331, shared_errors: {lep2_sigma_mumu: 0.058}}
  - {observable: sigma_mumu_182.7GeV, value: 3.505, error: 0.145, shared_errors: {lep2_sigma_mumu: 0.042}}
  - {observable: sigma_mumu_188.6GeV, value: 3.150, error: 0.075, shared_errors: {lep2_sigma_mumu: 0.016}}
  - {observable: sigma_mumu_191.6GeV, value: 2.926, error: 0.181, shared_errors: {lep2_sigma_mumu: 0.018}}
  - {observable: sigma_mumu_195.5GeV, value: 2.994, error: 0.110, shared_errors: {lep2_sigma_mumu: 0.018}}
  - {observable: sigma_mumu_199.5GeV, value: 3.072, error: 0.108, shared_errors: {lep2_sigma_mumu: 0.018}}
  - {observable: sigma_mumu_201.6GeV, value: 2.709, error: 0.146, shared_errors: {lep2_sigma_mumu: 0.017}}
  - {observable: sigma_mumu_204.9GeV, value: 2.464, error: 0.098, shared_errors: {lep2_sigma_mumu: 0.015}}
  - {observable: sigma_mumu_206.6GeV, value: 2.618, error: 0.078, shared_errors: {lep2_sigma_mumu: 0.014}}
