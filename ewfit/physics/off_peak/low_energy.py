"""Observables at zero momentum transfer: weak charges, neutrino couplings and charged currents."""

from typing import NamedTuple

from ewfit.physics.off_peak.amplitudes import (
    S2,
    V2,
    Chiral,
    LinearForm,
    amplitude_shift,
    charged_contact_term,
    shift,
    term,
)
from ewfit.physics.optional_errors import OPTIONAL_ERRORS
from ewfit.physics.standard_model.scheme import DALPHA

# sin2_l less the MS-bar angle at mZ: 0.23161 - 0.23129 in the PDG's review of 2024.
MSBAR_OFFSET = 0.00032


class StandardValue(NamedTuple):
    """``value + per_angle * x + per_mt * (mt - MT)``, where x is the change of `sin2_0`."""

    value: float
    per_angle: float = 0.0
    per_mt: float = 0.0


# The values hold at these inputs. `catalogue` has their papers; the slopes are derivatives of
# HEPfit's one-loop expressions, or of the tree-level ones for C1_dis and C2_dis.
SIN2_L, DALPHA_HAD5, MT = 0.231534, 0.02766, 172.6
X_PER_SIN2_L, X_PER_DALPHA = 0.97, 0.27
SIN2_PER_DALPHA = 0.350
SOLID_WEIGHT = 0.84
STANDARD_VALUES = {
    "sin2_0": StandardValue(0.23861, 1.0),
    "QW_p": StandardValue(0.0710, -4.3),
    "QW_e": StandardValue(-0.0469, 3.7),
    "QW_Cs": StandardValue(-73.24, -263.0, -0.008),
    "QW_Tl": StandardValue(-116.89, -390.0, -0.013),
    "C1_dis": StandardValue(-0.7195, 3.4),
    "C2_dis": StandardValue(-0.095, 6.0),
    "gV_nue": StandardValue(-0.0396, 2.0),
    "gA_nue": StandardValue(-0.5069, 0.0, -5e-5),
    "gL2_nuN": StandardValue(0.3037, -0.75, 5e-5),
    "gR2_nuN": StandardValue(0.0301, 0.26),
    "Delta_CKM": StandardValue(0.0),
    "gtau_gmu": StandardValue(1.0),
    "gtau_ge": StandardValue(1.0),
}
STANDARD_VALUES["C_solid"] = StandardValue(
    *(
        first + SOLID_WEIGHT * second
        for first, second in zip(STANDARD_VALUES["C1_dis"], STANDARD_VALUES["C2_dis"], strict=True)
    )
)


def with_electron(hands: str, fermion: str) -> LinearForm:
    return V2 / 2 * amplitude_shift(Chiral("e", hands[0]), Chiral(fermion, hands[1]))


def with_neutrino(f: Chiral) -> LinearForm:
    return -V2 / 2 * amplitude_shift(Chiral("nu_mu", "L"), f)


def charged_current(first: str, second: str, contact: str) -> LinearForm:
    """The relative shift of an amplitude with these two W vertices, over that of muon decay."""
    vertices = shift(f"DW_{first}") + shift(f"DW_{second}")
    return vertices - shift("dG") + charged_contact_term(contact)


def on_nucleons(hand: str) -> LinearForm:
    """Experiments divide by the charged current."""
    normalisation = charged_current("mu", "u", "CC_nuN")
    quarks = (Chiral(quark, hand) for quark in "ud")
    return sum((2 * f.g * (with_neutrino(f) - f.g * normalisation) for f in quarks), LinearForm())


def new_physics_shifts() -> dict[str, LinearForm]:
    C1, C2 = {}, {}
    for quark in "ud":
        LL, LR, RL, RR = (with_electron(hands, quark) for hands in ("LL", "LR", "RL", "RR"))
        C1[quark], C2[quark] = RL + RR - LL - LR, LR + RR - LL - RL

    def weak_charge(protons: int, neutrons: int) -> LinearForm:
        return -2 * ((2 * protons + neutrons) * C1["u"] + (protons + 2 * neutrons) * C1["d"])

    QW_e = 2 * (with_electron("LL", "e") - with_electron("RR", "e"))
    C1_dis, C2_dis = 2 * C1["u"] - C1["d"], 2 * C2["u"] - C2["d"]
    left, right = (with_neutrino(Chiral("e", hand)) for hand in "LR")
    return {
        # From QW_e = rho (4 s^2 - 1) and gA_nue = -rho/2. A universal theory has one such angle.
        "sin2_0": 1 / 4 * (QW_e + 2 * (4 * S2 - 1) * (left - right)),
        "QW_p": weak_charge(1, 0),
        "QW_e": QW_e,
        "QW_Cs": weak_charge(55, 78),
        "QW_Tl": weak_charge(81, 124),
        "C1_dis": C1_dis,
        "C2_dis": C2_dis,
        "C_solid": C1_dis + SOLID_WEIGHT * C2_dis,
        "gV_nue": left + right,
        "gA_nue": left - right,
        "gL2_nuN": on_nucleons("L"),
        "gR2_nuN": on_nucleons("R"),
        "Delta_CKM": 2 * charged_current("e", "u", "CC_beta"),
        "gtau_gmu": charged_current("e", "tau", "CC_tau_e"),
        "gtau_ge": charged_current("mu", "tau", "CC_tau_mu"),
    }


def low_energy_rows() -> dict[str, tuple[float, LinearForm]]:
    """Each observable as a constant and a linear form."""
    # In the mW scheme new physics moves alpha, which the shifts here take as an input.
    sin2_l = term("standard.sin2_l") + SIN2_PER_DALPHA * (term("dalpha_had5") - term(DALPHA))
    x = X_PER_SIN2_L * sin2_l + X_PER_DALPHA * term("dalpha_had5")
    x_offset = X_PER_SIN2_L * SIN2_L + X_PER_DALPHA * DALPHA_HAD5
    rows = {"sin2_msbar": (-MSBAR_OFFSET, term("sin2_l"))}
    for name, form in new_physics_shifts().items():
        value, per_angle, per_mt = STANDARD_VALUES[name]
        form += per_angle * x + per_mt * term("mt")
        if f"theory_{name}" in OPTIONAL_ERRORS:
            form += term(f"theory_{name}")
        rows[name] = (value - per_angle * x_offset - per_mt * MT, form)
    return rows
