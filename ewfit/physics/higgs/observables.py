"""Tells Higgs observables by their names."""

from ewfit.physics.higgs.decays import Decays
from ewfit.physics.higgs.names import parse_rate


def is_higgs_observable(name: str) -> bool:
    return name in Decays._fields or parse_rate(name) is not None
