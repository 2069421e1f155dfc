"""Gives the many rows of data away from the Z pole headings of their own."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from ewfit.physics.off_peak.catalogue import AT_LEP2, LOW_ENERGY

Entry = TypeVar("Entry")

# Short, since a heading widens the first column.
TITLES = {
    "sigma_mumu": "muon cross section",
    "sigma_tautau": "tau cross section",
    "sigma_qq": "hadrons",
    "AFB_mumu": "muon asymmetry",
    "AFB_tautau": "tau asymmetry",
    "sigma_WW": "W pairs",
}
HEADINGS = dict.fromkeys(LOW_ENERGY.keys() - {"sin2_msbar"}, "Low energy") | {
    name: f"LEP 2: {TITLES[each.series]}" for name, each in AT_LEP2.items()
}


def grouped(
    heading: str, entries: Iterable[Entry], observable: Callable[[Entry], str] = str
) -> list[tuple[str, list[Entry]]]:
    """The entries under `heading`, less those that have their own. No group is empty."""
    groups: dict[str, list[Entry]] = {heading: []}
    for entry in entries:
        groups.setdefault(HEADINGS.get(observable(entry), heading), []).append(entry)
    return [(title, found) for title, found in groups.items() if found]
