"""The five inputs, and the nuisance parameters that stand for missing higher orders."""

from typing import NamedTuple

from ewfit.physics.optional_errors import OPTIONAL_ERRORS
from ewfit.physics.quantity import Parameter


class Inputs(NamedTuple):
    """Masses are in GeV: mZ in the running-width convention, and mt the pole mass."""

    mZ: float
    mH: float
    mt: float
    alpha_s: float
    dalpha_had5: float


class TheoryErrors(NamedTuple):
    """Each is added to the prediction that it is named after."""

    theory_mW: float = 0.0
    theory_sin2_l: float = 0.0
    theory_sin2_q: float = 0.0
    theory_sin2_b: float = 0.0
    theory_Gamma_Z: float = 0.0
    theory_sigma_had: float = 0.0
    theory_R_l: float = 0.0
    theory_R_c: float = 0.0
    theory_R_b: float = 0.0


# The defaults are LEP's mZ, the PDG's 2026 mH and mt, FLAG 2024 and DHMZ 2019.
INPUTS = {
    name: Parameter(name, tex, unit, description, default=default, low=low, high=high)
    for name, tex, unit, description, default, low, high in [
        ("mZ", "m_Z", "GeV", "Z boson mass", 91.1875, 0.0, 1e6),
        ("mH", "m_H", "GeV", "Higgs boson mass", 125.13, 0.0, 1e6),
        ("mt", "m_t", "GeV", "top quark pole mass", 172.60, 0.0, 1e6),
        ("alpha_s", r"\alpha_s(m_Z)", "", "strong coupling at the Z mass", 0.1183, 0.0, 1.0),
        (
            "dalpha_had5",
            r"\Delta\alpha_\mathrm{had}^{(5)}(m_Z)",
            "",
            "five-flavour hadronic part of the running of alpha",
            0.02760,
            0.0,
            1.0,
        ),
    ]
}

THEORY_PARAMETERS = {
    f"theory_{name}": Parameter(
        f"theory_{name}", rf"\delta_\mathrm{{th}}\,{tex}", unit, f"theory error of {what}"
    )
    for name, tex, unit, what in [
        ("mW", "m_W", "GeV", "mW"),
        ("sin2_l", r"\sin^2\theta_\mathrm{eff}^{\ell}", "", "the charged leptons' angle"),
        ("sin2_q", r"\sin^2\theta_\mathrm{eff}^{q}", "", "the u, d, s and c quarks' angles"),
        ("sin2_b", r"\sin^2\theta_\mathrm{eff}^{b}", "", "the b quark's angle"),
        ("Gamma_Z", r"\Gamma_Z", "GeV", "Gamma_Z"),
        ("sigma_had", r"\sigma_\mathrm{had}^0", "nb", "sigma_had"),
        ("R_l", r"R_{\ell}^0", "", "R_l, R_e, R_mu and R_tau"),
        ("R_c", "R_c^0", "", "R_c"),
        ("R_b", "R_b^0", "", "R_b"),
    ]
} | OPTIONAL_ERRORS


def is_new_physics(parameter: str) -> bool:
    return parameter not in {*INPUTS, "mW", *THEORY_PARAMETERS}
