"""The excluded mass of every field, for some sets of data."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from ewfit.serialise import jsonable


@dataclass(frozen=True)
class ExcludedMass:
    """For one field, the generation that it couples to, and one config's data."""

    config: str
    field: str
    generation: int | None
    mass: float | None
    """In GeV. None if no mass is excluded at which the expansion holds."""
    remark: str
    """Why there is no mass, or why it is only a lower bound on the reach."""
    left_out: tuple[str, ...]
    """The measurements that take e, mu and tau to be alike, where this field tells them apart."""
    converged: bool


@dataclass(frozen=True)
class Reach:
    """What `ewfit reach` shows."""

    reach: tuple[ExcludedMass, ...]
    coupling: float
    titles: dict[str, str]
    """By config."""
    schemes: dict[str, str]
    """By config."""
    converged: bool
    warnings: tuple[str, ...]
    order: str = "one_loop"
    colliders: dict[str, str] = dataclasses.field(default_factory=dict)
    """By config, the title of the collider, if it is a projection."""

    def by_field(self) -> dict[tuple[str, int | None], list[ExcludedMass]]:
        """For each field and generation, the masses in the order of the configs."""
        rows: dict[tuple[str, int | None], list[ExcludedMass]] = {}
        for each in self.reach:
            rows.setdefault((each.field, each.generation), []).append(each)
        return rows

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        return jsonable(self)
