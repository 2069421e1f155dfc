"""What a scenario returns: its departures from the Standard Model."""

import math
from typing import NamedTuple

from ewfit.physics.sector import Record

# The value of kg, kgam or kZgam that has the loop computed from the other couplings.
RESOLVED = math.inf

# Of the formulas that turn shifts into observables.
REFERENCE = "Ciuchini, Franco, Mishima, Silvestrini, arXiv:1306.4644"


class Shifts(NamedTuple):
    """New-physics effects. Every field defaults to its Standard Model value.

    Z couplings are normalised to gL = T3 - Q s^2 and gR = -Q s^2.
    """

    # Oblique parameters (Peskin and Takeuchi), and the relative shift of the muon-decay amplitude.
    S: float = 0.0
    T: float = 0.0
    U: float = 0.0
    dG: float = 0.0

    # Vertex terms added to gL and gR of the Z, kept to first order.
    DL_nu_e: float = 0.0
    DL_nu_mu: float = 0.0
    DL_nu_tau: float = 0.0
    DL_e: float = 0.0
    DL_mu: float = 0.0
    DL_tau: float = 0.0
    DL_u: float = 0.0
    DL_c: float = 0.0
    DL_d: float = 0.0
    DL_s: float = 0.0
    DL_b: float = 0.0
    DR_e: float = 0.0
    DR_mu: float = 0.0
    DR_tau: float = 0.0
    DR_u: float = 0.0
    DR_c: float = 0.0
    DR_d: float = 0.0
    DR_s: float = 0.0
    DR_b: float = 0.0

    # Relative vertex terms of W -> e nu, mu nu, tau nu, u X and c X, kept to first order.
    DW_e: float = 0.0
    DW_mu: float = 0.0
    DW_tau: float = 0.0
    DW_u: float = 0.0
    DW_c: float = 0.0

    # Kept to all orders: shifts of the Zbb couplings, and the number of light neutrinos.
    dgL_b: float = 0.0
    dgR_b: float = 0.0
    N_nu: float = 3.0

    # Higgs couplings over their Standard Model values.
    kW: float = 1.0
    kZ: float = 1.0
    kt: float = 1.0
    kb: float = 1.0
    kc: float = 1.0
    ks: float = 1.0
    ktau: float = 1.0
    kmu: float = 1.0
    kg: float = RESOLVED
    kgam: float = RESOLVED
    kZgam: float = RESOLVED
    # What heavy top-like quarks add to kt in the resolved gg, gamma gamma and Z gamma loops.
    dkt_loop: float = 0.0
    BR_inv: float = 0.0
    BR_und: float = 0.0

    # Relative shifts of Higgs cross sections and partial widths, kept to first order.
    delta_ggF: float = 0.0
    delta_VBF: float = 0.0
    delta_WH: float = 0.0
    delta_ZH: float = 0.0
    delta_ttH: float = 0.0
    delta_bb: float = 0.0
    delta_cc: float = 0.0
    delta_tautau: float = 0.0
    delta_mumu: float = 0.0
    delta_gg: float = 0.0
    delta_gamgam: float = 0.0
    delta_Zgam: float = 0.0
    delta_WW: float = 0.0
    delta_ZZ: float = 0.0


# The shifts of all of a model's scenarios together, and the fields that are kept to first order.
SHIFTS = Record.of(Shifts, "shifts.")
FIRST_ORDER = (
    *("S", "T", "U", "dG"),
    *(name for name in Shifts._fields if name.startswith(("DL_", "DR_", "DW_", "delta_"))),
)
