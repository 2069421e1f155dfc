"""The errors that future colliders expect. Each set is a scenario, not a measurement."""

from collections.abc import Mapping
from typing import NamedTuple


class Collider(NamedTuple):
    """Absolute total errors by observable, and the theory errors expected by its time."""

    title: str
    reference: str
    theory: str
    errors: Mapping[str, float]


# Relative errors in percent of ATLAS and CMS together: arXiv:2206.08326, table 4, as SMEFiT has it.
HL_LHC_SIGNAL_STRENGTHS = {
    "ggF": {"bb": 19.1, "ZZ": 2.5, "WW": 2.5, "tautau": 4.5, "gamgam": 2.5, "Zgam": 24.4,
            "mumu": 11.1},
    "VBF": {"ZZ": 9.5, "WW": 5.5, "tautau": 3.9, "gamgam": 7.9, "Zgam": 51.2, "mumu": 30.7},
    "WH": {"bb": 8.3, "ZZ": 32.1, "WW": 9.9, "gamgam": 9.9},
    "ZH": {"bb": 4.6, "ZZ": 58.3, "WW": 12.8, "gamgam": 13.2},
    "ttH": {"bb": 10.7, "ZZ": 15.2, "WW": 6.6, "tautau": 10.2, "gamgam": 5.9},
}  # fmt: skip
HL_LHC_ENERGY = 14.0

COLLIDERS = {
    "today": Collider("Today", "", "present", {}),
    "hl_lhc": Collider(
        "HL-LHC",
        "HEPfit's HL-LHC estimates; arXiv:2206.08326",
        "present",
        {"mW": 0.0068, "sin2_l": 1.5e-4, "mt": 0.4}
        | {
            f"mu_{production}_{decay}": percent / 100
            for production, row in HL_LHC_SIGNAL_STRENGTHS.items()
            for decay, percent in row.items()
        },
    ),
    "fcc_ee": Collider(
        "FCC-ee",
        "HEPfit's Snowmass estimates for FCC-ee, with 6e12 Z bosons",
        "future",
        {"mZ": 1.0e-4, "Gamma_Z": 2.5e-5, "sigma_had": 0.004, "R_e": 0.0062, "R_mu": 0.0010,
         "R_tau": 0.0021, "R_b": 6.5e-5, "R_c": 2.6e-4, "A_e": 2.1e-5, "A_mu": 3.0e-5,
         "A_tau": 2.0e-4, "A_b": 2.1e-4, "A_c": 2.4e-4, "mW": 3.8e-4, "Gamma_W": 1.1e-3,
         "mt": 0.020, "mH": 0.0029, "alpha_s": 0.0002, "dalpha_had5": 2.7e-5},
    ),
    "cepc": Collider(
        "CEPC",
        "arXiv:2205.08553, as SMEFiT rescaled it in 2025",
        "future",
        {"Gamma_Z": 2.5e-5, "sigma_had": 0.002, "R_e": 0.0042, "R_mu": 0.0021, "R_tau": 0.0021,
         "R_b": 4.3e-5, "R_c": 1.7e-4, "A_e": 1.5e-5, "A_mu": 3.5e-5, "A_tau": 7.0e-5,
         "A_b": 2.1e-4, "A_c": 3.1e-4, "Gamma_W": 2.0e-3, "alpha_mZ": 1.1e-6},
    ),
    "ilc": Collider(
        "ILC",
        "HEPfit's estimates for the ILC at 250 GeV, with radiative return",
        "future",
        {"mZ": 7.3e-4, "Gamma_Z": 1.5e-3, "R_e": 0.023, "R_mu": 0.023, "R_tau": 0.024,
         "R_b": 2.3e-4, "R_c": 8.7e-4, "A_e": 1.5e-4, "A_mu": 8.2e-4, "A_tau": 8.6e-4,
         "A_b": 6.4e-4, "A_c": 1.4e-3, "mW": 2.5e-3, "Gamma_W": 2e-3, "mt": 0.4, "mH": 0.014,
         "alpha_s": 0.0002, "dalpha_had5": 1.3e-4},
    ),
}  # fmt: skip
