"""The SMEFT at dimension 6 and linear order, at mZ or run down from a higher scale.

Coefficients are in TeV^-2. The physics is in ewfit.physics.eft.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ewfit.errors import InputError
from ewfit.physics.eft import one_loop, running, tree_level
from ewfit.physics.eft.flavour import CONVENTIONS, Flavour, directions, shorthands
from ewfit.physics.eft.sectors import CANNOT_PREDICT, COVERS, Order, effect_sectors
from ewfit.physics.eft.warsaw import as_vector
from ewfit.physics.scenario import Conventions
from ewfit.physics.sector import Sector, Setting


def check_scale(scale: float) -> None:
    if not running.LOWEST <= scale <= running.HIGHEST:
        raise InputError(
            f"a scale of {scale:g} GeV is outside the range of the running; give one in GeV from "
            f"mZ = {running.SCALES[0]} to {running.HIGHEST:.0f}, such as 1000 for 1 TeV"
        )


@dataclass(frozen=True)
class SmeftOptions:
    scale: float | None = field(default=None, metadata={"check": check_scale})
    """In GeV, where the coefficients are given. Without it they are at mZ."""
    order: Order | None = None
    flavour: Flavour = "general"

    @property
    def chosen_order(self) -> Order:
        return self.order or ("one_loop" if self.scale else "tree")


def stated(chosen: SmeftOptions) -> Conventions:
    scale, order = chosen.scale, chosen.chosen_order
    where = f"at {scale:g} GeV, run down to mZ" if scale else "at mZ, with no running"
    loops = "W and Z observables at one loop" if order == "one_loop" else "tree level"
    return Conventions(
        {"scale": scale, "order": order, "flavour": chosen.flavour},
        f"SMEFT coefficients {where}; {loops}; {CONVENTIONS[chosen.flavour]}",
    )


def variant(chosen: SmeftOptions) -> dict[str, Any]:
    found, includes = directions(chosen.flavour, chosen.scale), shorthands(chosen.flavour)
    papers = [running.REFERENCE] * bool(chosen.scale)
    papers += [one_loop.REFERENCE] * (chosen.chosen_order == "one_loop")
    reference = "; ".join([tree_level.REFERENCE, *papers])
    return {
        "parameters": [replace(each.parameter, reference=reference) for each in found.values()],
        "includes": includes,
        "basis": [name for name in found if name not in includes],
        "conventions": stated(chosen),
    }


def sectors(setting: Setting) -> Iterator[Sector]:
    chosen: SmeftOptions = setting.options
    found = directions(chosen.flavour, chosen.scale)
    given = np.array([as_vector(each.combination) for each in found.values()]).T
    at_mZ = running.evolution(chosen.scale) @ given if chosen.scale else given
    return effect_sectors(list(found), at_mZ, chosen.chosen_order, setting)


options = SmeftOptions
covers = COVERS
cannot_predict = CANNOT_PREDICT
