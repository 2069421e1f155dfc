"""Descriptions of the W and Z observables."""

import dataclasses
import functools
from collections.abc import Iterator

from ewfit.physics.quantity import Quantity
from ewfit.physics.standard_model.griffin.terms import HIGH, LOW
from ewfit.physics.standard_model.parameters import INPUTS
from ewfit.physics.theory import Theory

W_MASS = "Awramik, Czakon, Freitas, Weiglein, hep-ph/0311148"
LIGHT_ANGLES = "Awramik, Czakon, Freitas, hep-ph/0608099"
Z_POLE = "Dubovyk, Freitas, Gluza, Riemann, Usovitsch, arXiv:1906.08815"
HEAVY_HIGGS = "Freitas, arXiv:1401.2447"
W_WIDTH = "Cho, Hagiwara, Matsumoto, Nomura, arXiv:1104.1769"
THREE_LOOP_W_MASS = "Dubovyk, Freitas, Gluza, Usovitsch, arXiv:2603.06571"
GRIFFIN = (
    "Chen, Freitas, arXiv:2211.16272; Chen, Freitas, arXiv:2002.05845; "
    "Chen, Freitas, arXiv:2012.08605"
)
RUNNING_ALPHA = "Steinhauser, hep-ph/9803313"

# The ranges of mH are the papers', but for the angles of leptons and b quarks above 225 GeV. Those,
# and the Z widths over the ranges of the other inputs, have been compared with the full calculation
# in GRIFFIN (Chen, Freitas, arXiv:2211.16272).
OTHER_INPUTS = {
    "mZ": (91.1792, 91.1960),
    "mt": (160.0, 185.0),
    "alpha_s": (0.1134, 0.1234),
    "dalpha_had5": (0.0270, 0.0280),
}
WIDE = {"mH": (10.0, 1000.0)} | OTHER_INPUTS
NARROW = {"mH": (25.0, 1000.0)} | OTHER_INPUTS
GRIFFIN_BOX = dict(zip(LOW._fields, zip(LOW, HIGH, strict=True), strict=True))

LEPTONS = {
    "l": (r"\ell", "a massless charged lepton"),
    "e": ("e", "the electron"),
    "mu": (r"\mu", "the muon"),
    "tau": (r"\tau", "the tau"),
}
NEUTRINO = {"nu": (r"\nu", "one neutrino")}
QUARKS = {quark: (quark, f"the {quark} quark") for quark in "udscb"}
LIGHT = ("nu", "u", "d", "s", "c")


def w_quantities() -> Iterator[Quantity]:
    yield Quantity("mW", "m_W", "GeV", "W boson mass", W_MASS, WIDE)
    decays = f"{W_MASS}; {W_WIDTH}"
    yield Quantity("Gamma_W", r"\Gamma_W", "GeV", "W boson width", decays, WIDE)
    ratios = [
        (f"BR_W_{name}", rf"\mathcal{{B}}(W\to {tex}\nu)", f"W branching ratio to {what}")
        for name, (tex, what) in LEPTONS.items()
    ] + [
        ("BR_W_had", r"\mathcal{B}(W\to\mathrm{hadrons})", "W branching ratio to hadrons"),
        ("R_Wc", "R_{Wc}", "share of hadronic W decays with a c quark"),
        ("R_W_mu_e", r"R_W^{\mu/e}", "BR_W_mu / BR_W_e"),
        ("R_W_tau_mu", r"R_W^{\tau/\mu}", "BR_W_tau / BR_W_mu"),
    ]
    for name, tex, description in ratios:
        yield Quantity(name, tex, "", description, decays, WIDE)


def width_quantities() -> Iterator[Quantity]:
    entries = [
        ("Gamma_Z", r"\Gamma_Z", "GeV", "Z boson width"),
        ("Gamma_had", r"\Gamma_\mathrm{had}", "GeV", "Z width to hadrons"),
        ("Gamma_inv", r"\Gamma_\mathrm{inv}", "GeV", "invisible Z width"),
        *(
            (f"Gamma_{name}", rf"\Gamma_{{{tex}}}", "GeV", f"Z partial width of {what}")
            for name, (tex, what) in (LEPTONS | NEUTRINO | QUARKS).items()
        ),
        ("sigma_had", r"\sigma_\mathrm{had}^0", "nb", "hadronic cross section at the Z peak"),
        *(
            (f"R_{name}", f"R_{{{tex}}}^0", "", f"Gamma_had / Gamma_{name}")
            for name, (tex, _) in LEPTONS.items()
        ),
        ("R_l_averaged", r"\bar{R}_{\ell}^0", "", "mean of R_e, R_mu and R_tau"),
        *((f"R_{name}", f"R_{name}^0", "", f"Gamma_{name} / Gamma_had") for name in QUARKS),
        ("R_uc", "R_{uc}", "", "mean of R_u and R_c"),
    ]
    for entry in entries:
        yield Quantity(*entry, f"{Z_POLE}; {HEAVY_HIGGS}", NARROW)


def flavour_quantities() -> Iterator[Quantity]:
    charged, every = LEPTONS | QUARKS, LEPTONS | NEUTRINO | QUARKS
    # The last entry says whether it also rests on the leptons' angle or on a width.
    for prefix, tex, description, flavours, mixed in [
        ("A", "A_{%s}", "asymmetry parameter", charged, False),
        ("AFB", r"A_\mathrm{FB}^{0,%s}", "forward-backward asymmetry", charged, True),
        ("sin2", r"\sin^2\theta_\mathrm{eff}^{%s}", "effective weak mixing angle", every, False),
        ("gV", "g_V^{%s}", "vector coupling to the Z", every, True),
        ("gA", "g_A^{%s}", "axial coupling to the Z", every, True),
    ]:
        for flavour, (symbol, what) in flavours.items():
            papers, validity = Z_POLE, NARROW
            if flavour in LIGHT:
                papers = f"{LIGHT_ANGLES}; {Z_POLE}" if mixed else LIGHT_ANGLES
                validity = NARROW if mixed else WIDE
            name = f"{prefix}_{flavour}"
            yield Quantity(name, tex % symbol, "", f"{description} of {what}", papers, validity)


def published_quantities() -> Iterator[Quantity]:
    yield from w_quantities()
    yield from width_quantities()
    yield from flavour_quantities()
    description = "electromagnetic coupling at the Z mass"
    yield Quantity("alpha_mZ", r"\alpha(m_Z)", "", description, RUNNING_ALPHA, OTHER_INPUTS)


@functools.cache
def quantities(theory: Theory) -> tuple[Quantity, ...]:
    """The fields of `Electroweak` and of `Couplings`, and in the mW scheme dalpha_had5."""
    found = list(published_quantities())
    ranges: dict[str, tuple[float, float]] = {}
    if theory.scheme == "mW":
        given = INPUTS["dalpha_had5"]
        found.append(Quantity(given.name, given.tex, "", given.description, W_MASS, WIDE))
        # 10 MeV in mW is 0.0005 in the root. The slope by it is GRIFFIN's all over this range.
        ranges["dalpha_had5"] = GRIFFIN_BOX["dalpha_had5"]
    if theory.formulas == "griffin":
        ranges |= {name: GRIFFIN_BOX[name] for name in OTHER_INPUTS}

    def adapted(each: Quantity) -> Quantity:
        is_raised = bool(theory.mW_three_loop) and each.name in ("mW", "Gamma_W", "dalpha_had5")
        is_griffin = theory.formulas == "griffin" and each.name not in ("sin2_nu", "alpha_mZ")
        papers = [*[GRIFFIN] * is_griffin, each.reference, *[THREE_LOOP_W_MASS] * is_raised]
        reference = "; ".join(papers)
        return dataclasses.replace(each, reference=reference, validity={**each.validity, **ranges})

    return tuple(map(adapted, found))
