"""Names of Higgs rates, which carry their production modes, decay and collider energy."""

import re
from typing import NamedTuple

from ewfit.errors import InputError

# In TeV. The first is the Tevatron's.
ENERGIES = (1.96, 7.0, 8.0, 13.0, 13.6, 14.0)
TEVATRON = 1.96
DEFAULT_ENERGY = 13.0

MODES = ("ggF", "VBF", "WH", "ZH", "ttH", "tH", "bbH")
CHANNELS = ("bb", "tautau", "mumu", "cc", "ss", "gg", "gamgam", "Zgam", "WW", "ZZ")
# What a name may hold, with the modes or channels that it stands for.
PRODUCTIONS = {mode: (mode,) for mode in MODES} | {"VH": ("WH", "ZH"), "inclusive": MODES}
DECAYS = {channel: (channel,) for channel in CHANNELS} | {"VV": ("WW", "ZZ"), "all": CHANNELS}

ENERGY_SUFFIX = r"(?:_(?P<energy>\d+(?:\.\d+)?)TeV)?"
SIGNAL_STRENGTH = re.compile(rf"mu_(?P<production>[^_]+)_(?P<decay>[^_]+){ENERGY_SUFFIX}")
CROSS_SECTION = re.compile(rf"sigma_(?P<production>[^_]+){ENERGY_SUFFIX}")


class HiggsRate(NamedTuple):
    """A signal strength or, if it has no decay channels, a cross section."""

    modes: tuple[str, ...]
    channels: tuple[str, ...]
    sqrt_s: float
    production: str
    """As the name spells it, like `decay`."""
    decay: str


def parse_rate(name: str) -> HiggsRate | None:
    """The parts of a name like ``mu_ttH+tH_bb`` or ``sigma_ggF_8TeV``; None for any other."""
    match = SIGNAL_STRENGTH.fullmatch(name) or CROSS_SECTION.fullmatch(name)
    if match is None:
        return None
    production, decay = match["production"], match.groupdict().get("decay", "")
    parts = production.split("+")
    modes = [mode for part in parts for mode in PRODUCTIONS.get(part, ())]
    sqrt_s = float(match["energy"] or DEFAULT_ENERGY)
    known = set(parts) <= PRODUCTIONS.keys() and (not decay or decay in DECAYS)
    if not known or len(set(modes)) < len(modes) or sqrt_s not in ENERGIES:
        return None
    if sqrt_s == TEVATRON and (not decay or set(modes) <= {"tH", "bbH"}):
        return None  # its table has one mass, so gives only fractions, and lacks these two modes
    return HiggsRate(tuple(modes), DECAYS.get(decay, ()), sqrt_s, production, decay)


def signal_strength_name(observable: str, sqrt_s: float | None) -> str:
    """The name of a Higgs rate at an energy in TeV. Other observables keep their names."""
    rate = parse_rate(observable)
    if rate is None or sqrt_s is None or sqrt_s == rate.sqrt_s:
        return observable
    if observable.endswith("TeV"):
        raise InputError(f"{observable} contradicts sqrt_s = {sqrt_s:g}; remove one of the two")
    if sqrt_s not in ENERGIES:
        choices = ", ".join(f"{energy:g}" for energy in ENERGIES)
        raise InputError(
            f"there are no Higgs cross sections at sqrt_s = {sqrt_s:g} TeV; choose from {choices}"
        )
    return f"{observable}_{sqrt_s:g}TeV"
