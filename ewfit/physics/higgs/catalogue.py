"""Descriptions of the Higgs observables."""

from collections.abc import Iterator

from ewfit.physics.higgs.names import CHANNELS, DECAYS, DEFAULT_ENERGY, PRODUCTIONS, HiggsRate
from ewfit.physics.quantity import Quantity

YELLOW_REPORT = "LHC Higgs Cross Section Working Group, arXiv:1610.07922"
# Beyond this range there is no prediction at all, not even an extrapolation.
MASS_RANGE = {"mH": (120.0, 130.0)}
# The rates that lists show: those at 13 TeV, for single production modes.
RATES = (
    *(f"sigma_{production}" for production in PRODUCTIONS),
    *(f"mu_{production}_{decay}" for production in PRODUCTIONS for decay in DECAYS),
)

DECAY_TEX = {
    "bb": r"b\bar{b}",
    "tautau": r"\tau\tau",
    "mumu": r"\mu\mu",
    "cc": r"c\bar{c}",
    "ss": r"s\bar{s}",
    "gamgam": r"\gamma\gamma",
    "all": r"\mathrm{all}",
    "Zgam": r"Z\gamma",
}


def higgs_quantity(name: str, tex: str, unit: str, description: str) -> Quantity:
    return Quantity(name, tex, unit, description, YELLOW_REPORT, MASS_RANGE)


def rate_quantity(name: str, rate: HiggsRate) -> Quantity:
    """A signal strength or a cross section."""
    production = rf"\mathrm{{{rate.production.replace('inclusive', 'incl')}}}"
    energy = f"{rate.sqrt_s:g}"
    suffix = "" if rate.sqrt_s == DEFAULT_ENERGY else rf"({energy}\,\mathrm{{TeV}})"
    where = f"{rate.production} production at {energy} TeV"
    if not rate.channels:
        tex = rf"\sigma_{{{production}}}{suffix}"
        return higgs_quantity(name, tex, "pb", f"Higgs cross section, {where}")
    tex = rf"\mu_{{{production}}}^{{{DECAY_TEX.get(rate.decay, rate.decay)}}}{suffix}"
    return higgs_quantity(name, tex, "", f"signal strength of H -> {rate.decay}, {where}")


def decay_quantities() -> Iterator[Quantity]:
    """Widths and branching ratios."""
    yield higgs_quantity("Gamma_H", r"\Gamma_H", "GeV", "Higgs boson width")
    for prefix, symbol, unit, what in [
        ("Gamma_H", r"\Gamma", "GeV", "partial width"),
        ("BR_H", r"\mathcal{B}", "", "branching ratio"),
    ]:
        for channel in CHANNELS:
            tex = rf"{symbol}(H\to {DECAY_TEX.get(channel, channel)})"
            yield higgs_quantity(f"{prefix}_{channel}", tex, unit, f"{what} of H -> {channel}")
