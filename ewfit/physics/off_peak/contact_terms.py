"""Four-fermion contact terms: all that a scenario adds to `Shifts` for data off the Z pole."""

from collections.abc import Iterator
from typing import NamedTuple

from ewfit.physics.off_peak.catalogue import ENERGIES
from ewfit.physics.sector import Record


class ContactTerms(NamedTuple):
    """What new physics adds to four-fermion amplitudes, besides the effects of its `Shifts`.

    A neutral term is C in L = C (abar gamma^mu a)(bbar gamma_mu b), in GeV^-2. A boson of mass M
    with the couplings h gives h_a h_b / (q2 - M^2).
    """

    # An electron of the first chirality, and the named fermion of the second.
    LL_e: float = 0.0
    LR_e: float = 0.0
    RR_e: float = 0.0
    LL_mu: float = 0.0
    LR_mu: float = 0.0
    RL_mu: float = 0.0
    RR_mu: float = 0.0
    LL_tau: float = 0.0
    LR_tau: float = 0.0
    RL_tau: float = 0.0
    RR_tau: float = 0.0
    LL_u: float = 0.0
    LR_u: float = 0.0
    RL_u: float = 0.0
    RR_u: float = 0.0
    LL_c: float = 0.0
    LR_c: float = 0.0
    RL_c: float = 0.0
    RR_c: float = 0.0
    LL_d: float = 0.0
    LR_d: float = 0.0
    RL_d: float = 0.0
    RR_d: float = 0.0
    LL_s: float = 0.0
    LR_s: float = 0.0
    RL_s: float = 0.0
    RR_s: float = 0.0
    LL_b: float = 0.0
    LR_b: float = 0.0
    RL_b: float = 0.0
    RR_b: float = 0.0

    # A muon neutrino, and the named fermion of this chirality.
    nuL_e: float = 0.0
    nuR_e: float = 0.0
    nuL_u: float = 0.0
    nuR_u: float = 0.0
    nuL_d: float = 0.0
    nuR_d: float = 0.0

    # Relative shifts of charged-current amplitudes: of beta decay, of nu_mu on nucleons, and of the
    # tau's decays to e and to mu. That of muon decay is part of `Shifts.dG`.
    CC_beta: float = 0.0
    CC_nuN: float = 0.0
    CC_tau_e: float = 0.0
    CC_tau_mu: float = 0.0


def contact_record(sqrt_s: float, prefix: str = "") -> Record:
    """The terms at one energy, which is 0 for all low-energy observables."""
    return Record.of(ContactTerms, f"{prefix}contact.{sqrt_s:g}GeV.")


CONTACT_ENERGIES = (0.0, *ENERGIES)


def warsaw_terms() -> Iterator[tuple[str, dict[str, float]]]:
    """The neutral terms per Warsaw coefficient, in the names and normalisation of WCxf."""
    yield from {"LL_e": {"ll_1111": 2.0}, "LR_e": {"le_1111": 1.0}}.items()
    yield "RR_e", {"ee_1111": 2.0}
    for f, j in (("mu", 2), ("tau", 3)):
        yield f"LL_{f}", {f"ll_11{j}{j}": 1.0, f"ll_1{j}{j}1": 1.0}
        yield f"LR_{f}", {f"le_11{j}{j}": 1.0}
        yield f"RL_{f}", {f"le_{j}{j}11": 1.0}
        yield f"RR_{f}", {f"ee_11{j}{j}": 1.0}
    for kind, sign, quarks in (("u", -1.0, "uc"), ("d", 1.0, "dsb")):
        for j, f in enumerate(quarks, 1):
            yield f"LL_{f}", {f"lq1_11{j}{j}": 1.0, f"lq3_11{j}{j}": sign}
            yield f"LR_{f}", {f"l{kind}_11{j}{j}": 1.0}
            yield f"RL_{f}", {f"qe_{j}{j}11": 1.0}
            yield f"RR_{f}", {f"e{kind}_11{j}{j}": 1.0}
        yield f"nuL_{kind}", {"lq1_2211": 1.0, "lq3_2211": -sign}
        yield f"nuR_{kind}", {f"l{kind}_2211": 1.0}
    yield from {"nuL_e": {"ll_1122": 1.0}, "nuR_e": {"le_2211": 1.0}}.items()


WARSAW_NEUTRAL = dict(warsaw_terms())
# In units of v^2.
WARSAW_CHARGED = {
    "CC_beta": {"lq3_1111": -1.0},
    "CC_nuN": {"lq3_2211": -1.0},
    "CC_tau_e": {"ll_1331": -0.5},
    "CC_tau_mu": {"ll_2332": -0.5},
}
WARSAW = sorted({"W"}.union(*WARSAW_NEUTRAL.values(), *WARSAW_CHARGED.values()))

# What scenarios may give: terms at each energy, Warsaw coefficients at mZ in TeV^-2, or the W and Y
# of a universal theory. The last two need no function of their own, and stay linear.
CONTACT_EFFECTS = (
    *(name for sqrt_s in CONTACT_ENERGIES for name in contact_record(sqrt_s).names),
    *(f"warsaw.{name}" for name in WARSAW),
    "universal.W",
    "universal.Y",
)
