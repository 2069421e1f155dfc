"""The SMEFT at dimension 6 in the Warsaw basis, at tree level and linear order.

Names are those of WCxf, and coefficients are in TeV^-2 at the electroweak scale. The W and Z terms
follow Brivio and Trott, arXiv:1706.08945. The Higgs terms are the figures of Falkowski and Straub,
arXiv:1911.07866, for inclusive rates at the LHC.
"""

from collections.abc import Iterator
from typing import Any

from ewfit.compiled.formula import formula, sqrt
from ewfit.physics.context import Context
from ewfit.physics.quantity import Parameter
from ewfit.physics.scenario import HIGGS_COUPLINGS, OBLIQUE, TOP_COUPLING, ZBB
from ewfit.physics.shifts import Shifts

# Name, subscript, superscript, operator, and the flavour indices that it can have.
EVERY, HEAVY = ("11", "22", "33"), ("22", "33")
OPERATORS: list[tuple[str, str, str, str, tuple[str, ...]]] = [
    ("phiWB", r"\varphi WB", "", "(phi+ tau phi) W B", ()),
    ("phiD", r"\varphi D", "", "|phi+ D phi|^2", ()),
    ("ll", "ll", "", "(lbar gamma l)(lbar gamma l)", ("1221",)),
    ("phil1", r"\varphi l", "(1)", "(phi+ iD phi)(lbar gamma l)", EVERY),
    ("phil3", r"\varphi l", "(3)", "(phi+ iD tau phi)(lbar tau gamma l)", EVERY),
    ("phie", r"\varphi e", "", "(phi+ iD phi)(ebar gamma e)", EVERY),
    ("phiq1", r"\varphi q", "(1)", "(phi+ iD phi)(qbar gamma q)", EVERY),
    ("phiq3", r"\varphi q", "(3)", "(phi+ iD tau phi)(qbar tau gamma q)", EVERY),
    ("phiu", r"\varphi u", "", "(phi+ iD phi)(ubar gamma u)", EVERY),
    ("phid", r"\varphi d", "", "(phi+ iD phi)(dbar gamma d)", EVERY),
    ("phiBox", r"\varphi\mathrm{Box}", "", "(phi+ phi) Box (phi+ phi)", ()),
    ("phiG", r"\varphi G", "", "(phi+ phi) G G", ()),
    ("phiW", r"\varphi W", "", "(phi+ phi) W W", ()),
    ("phiB", r"\varphi B", "", "(phi+ phi) B B", ()),
    ("uphi", r"u\varphi", "", "(phi+ phi)(qbar u phi~)", HEAVY),
    ("dphi", r"d\varphi", "", "(phi+ phi)(qbar d phi)", HEAVY),
    ("ephi", r"e\varphi", "", "(phi+ phi)(lbar e phi)", HEAVY),
    ("uG_33", "uG,33", "", "(qbar sigma T u) phi~ G, flavour indices 33", ()),
    ("G", "G", "", "f G G G", ()),
]
UNIT = "TeV^-2"


def coefficients() -> Iterator[Parameter]:
    for name, lower, upper, operator, flavours in OPERATORS:
        power = f"^{{{upper}}}" if upper else ""
        description = f"{operator}, flavour-universal" if flavours else operator
        yield Parameter(name, f"C_{{{lower}}}{power}", UNIT, description)
        for indices in flavours:
            tex = f"C_{{{lower},{indices}}}{power}"
            yield Parameter(
                f"{name}_{indices}", tex, UNIT, f"{operator}, flavour indices {indices}"
            )


parameters = list(coefficients())
linear = [parameter.name for parameter in parameters]
includes = {
    name: [f"{name}_{indices}" for indices in flavours]
    for name, *_, flavours in OPERATORS
    if flavours
}
covers = [OBLIQUE, ZBB, HIGGS_COUPLINGS, TOP_COUPLING]
cannot_predict = {"*_1.96TeV": "its Higgs coefficients are for the LHC, with none for the Tevatron"}


@formula
def by_generation(universal: float, first: float, second: float, third: float) -> tuple[float, ...]:
    return universal + first, universal + second, universal + third


@formula
def shifts(p: Any, sm: Context) -> Shifts:
    l1 = by_generation(p.phil1, p.phil1_11, p.phil1_22, p.phil1_33)
    l3 = by_generation(p.phil3, p.phil3_11, p.phil3_22, p.phil3_33)
    q1 = by_generation(p.phiq1, p.phiq1_11, p.phiq1_22, p.phiq1_33)
    q3 = by_generation(p.phiq3, p.phiq3_11, p.phiq3_22, p.phiq3_33)
    e = by_generation(p.phie, p.phie_11, p.phie_22, p.phie_33)
    u = by_generation(p.phiu, p.phiu_11, p.phiu_22, p.phiu_33)
    d = by_generation(p.phid, p.phid_11, p.phid_22, p.phid_33)
    top, charm = p.uphi + p.uphi_33, p.uphi + p.uphi_22
    bottom, strange = p.dphi + p.dphi_33, p.dphi + p.dphi_22
    tau, muon = p.ephi + p.ephi_33, p.ephi + p.ephi_22
    ll = 2 * p.ll + p.ll_1221  # WCxf's coefficient is C_1221 + C_2112
    fermi = l3[0] + l3[1] - ll / 2
    box, D, WB, W, B = p.phiBox, p.phiD, p.phiWB, p.phiW, p.phiB

    v2 = (sm.v / 1000) ** 2
    z = -v2 / 2
    gluons = 0.121 * box - 0.03025 * D - 0.061 * fermi
    gluons += -0.129 * top + 0.123 * charm + 0.239 * bottom + 0.025 * strange
    yukawa = 0.121 * box - 0.03 * D - 0.061 * fermi
    # fmt: off
    return Shifts(
        S=4 * sqrt(sm.s2 * sm.c2) * v2 * WB / sm.alpha, T=z * D / sm.alpha, dG=v2 * fermi,
        DL_nu_e=z * (l1[0] - l3[0]), DL_nu_mu=z * (l1[1] - l3[1]), DL_nu_tau=z * (l1[2] - l3[2]),
        DL_e=z * (l1[0] + l3[0]), DL_mu=z * (l1[1] + l3[1]), DL_tau=z * (l1[2] + l3[2]),
        DL_u=z * (q1[0] - q3[0]), DL_c=z * (q1[1] - q3[1]),
        DL_d=z * (q1[0] + q3[0]), DL_s=z * (q1[1] + q3[1]), DL_b=z * (q1[2] + q3[2]),
        DR_e=z * e[0], DR_mu=z * e[1], DR_tau=z * e[2], DR_u=z * u[0], DR_c=z * u[1],
        DR_d=z * d[0], DR_s=z * d[1], DR_b=z * d[2],
        DW_e=v2 * l3[0], DW_mu=v2 * l3[1], DW_tau=v2 * l3[2], DW_u=v2 * q3[0], DW_c=v2 * q3[1],
        delta_ggF=gluons + 35.86 * p.phiG,
        delta_VBF=0.121 * box - 0.168 * D - 0.277 * fermi - 0.088 * W - 0.002 * B - 0.319 * WB
            + 0.014 * q1[0] - 0.004 * q1[1] - 0.384 * q3[0] - 0.075 * q3[1]
            - 0.027 * u[0] - 0.004 * u[1] + 0.008 * d[0] + 0.002 * d[1],
        delta_WH=0.121 * box - 0.115 * D - 0.173 * fermi + 0.891 * W - 0.187 * WB
            + 1.85 * q3[0] + 0.126 * q3[1],
        delta_ZH=0.122 * box - 0.015 * D - 0.152 * fermi + 0.721 * W + 0.098 * B + 0.217 * WB
            - 0.187 * q1[0] + 0.044 * q1[1] + 1.699 * q3[0] + 0.16 * q3[1]
            + 0.456 * u[0] + 0.028 * u[1] - 0.148 * d[0] - 0.02 * d[1],
        delta_ttH=0.118 * box - 0.03 * D - 0.06 * fermi + 0.557 * p.phiG - 0.119 * top
            - 0.853 * p.uG_33 + 0.146 * p.G,
        delta_bb=yukawa - 5.05 * bottom, delta_cc=yukawa - 16.49 * charm,
        delta_tautau=yukawa - 11.88 * tau, delta_mumu=yukawa - 199.8 * muon,
        delta_gg=gluons + 39.29 * p.phiG,
        delta_gamgam=0.121 * box - 0.141 * D - 0.127 * fermi - 13.75 * W - 45.78 * B + 24.848 * WB
            + 0.035 * top - 0.034 * charm - 0.017 * bottom - 0.043 * tau - 0.008 * muon,
        delta_Zgam=14.89 * (B - W) + 9.377 * WB,
        delta_WW=0.121 * box - 0.205 * D - 0.167 * (l3[0] + l3[1]) + 0.144 * ll - 0.092 * W
            - 0.386 * WB,
        delta_ZZ=0.118 * box - 0.039 * D - 0.198 * fermi - 0.386 * W + 0.329 * B + 0.149 * WB,
    )
    # fmt: on
