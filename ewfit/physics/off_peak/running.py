"""The running of the MS-bar weak angle, at one loop with QCD and QED factors.

It follows Erler and Ramsey-Musolf, arXiv:hep-ph/0409169, with the light quarks' thresholds set to
meet the PDG's value at zero. It is good to 1e-4, but to 3e-4 from 0.1 to 1 GeV and above 1 TeV.
"""

import numpy as np
from numpy.typing import ArrayLike

from ewfit.arrays import Floats

# The scale in GeV, and the angle there less that at mZ. The W makes a step in this scheme.
# fmt: off
SCALES, CHANGES = np.transpose([
    (0.000511, 0.00744), (0.10566, 0.00735), (0.15554, 0.00733), (0.26917, 0.00696),
    (1.27, 0.00542), (1.7769, 0.00497), (4.18, 0.00384), (10, 0.00243), (30, 0.00064),
    (80.355, -0.00098), (80.356, -0.00066), (91.188, 0.0), (162.5, 0.00304), (400, 0.00752),
    (1000, 0.01213), (3000, 0.01771), (10000, 0.02390),
])
# fmt: on

# The scale in GeV at which an observable is drawn: the momentum transfer of Qweak and of E158. For
# the others it is only the order of the experiments' momentum transfers.
MEASURED_AT = {
    "sin2_0": 0.0005,
    "QW_Cs": 0.002,
    "QW_Tl": 0.005,
    "QW_p": 0.157,
    "QW_e": 0.161,
    "gV_nue": 0.1,
    "C1_dis": 1.0,
    "C2_dis": 1.0,
    "C_solid": 2.0,
    "gL2_nuN": 5.0,
}


def running_angle(scale: ArrayLike, sin2_msbar: float) -> Floats:
    """At scales in GeV up to 10 TeV, from the angle at mZ."""
    return np.asarray(sin2_msbar + np.interp(np.log(scale), np.log(SCALES), CHANGES))
