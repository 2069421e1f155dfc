"""Gives the many rows of data away from the Z pole headings of their own."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from ewfit.physics.off_peak.catalogue import AT_LEP2, LEP2_SERIES, LOW_ENERGY

Entry = TypeVar("Entry")

HEADINGS = dict.fromkeys(LOW_ENERGY.keys() - {"sin2_msbar"}, "Low energy") | {
    name: f"LEP 2: {LEP2_SERIES[each.series].description}" for name, each in AT_LEP2.items()
}


def grouped(
    heading: str, entries: Iterable[Entry], observable: Callable[[Entry], str] = str
) -> list[tuple[str, list[Entry]]]:
    """The entries under `heading`, less those that have their own. No group is empty."""
    groups: dict[str, list[Entry]] = {heading: []}
    for entry in entries:
        groups.setdefault(HEADINGS.get(observable(entry), heading), []).append(entry)
    return [(title, found) for title, found in groups.items() if found]
