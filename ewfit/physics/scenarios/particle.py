"""One heavy field, matched onto the SMEFT at its mass and run down from there."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from ewfit.compiled.formula import formula
from ewfit.errors import InputError, unknown_name
from ewfit.physics.effects.gaps import Gap
from ewfit.physics.eft import fields, one_loop, running
from ewfit.physics.eft.fields import ALL, FIELDS, run_down
from ewfit.physics.eft.running import SplineTerms, spline_terms
from ewfit.physics.eft.sectors import CANNOT_PREDICT, COVERS, Order, effect_sectors
from ewfit.physics.eft.validity import LIGHTEST, STRONGEST
from ewfit.physics.quantity import Parameter
from ewfit.physics.scenario import Conventions
from ewfit.physics.sector import FormulaSector, Record, Sector, Setting

parameters = [
    Parameter(
        "M",
        tex="M",
        unit="GeV",
        description="Mass of the field",
        validity={"M": (LIGHTEST, running.HIGHEST)},
        default=1000.0,
        low=running.LOWEST,
        high=running.HIGHEST,
        unsupported="the running does not cover it",
        has_sm_value=False,
    ),
    Parameter("g", tex="g", description="Its coupling", validity={"g": (-STRONGEST, STRONGEST)}),
]
formula_gaps = [
    Gap(
        "M", -math.inf, LIGHTEST, "so light a field is no contact term at those energies", lep2=True
    )
]
covers = COVERS
cannot_predict = CANNOT_PREDICT


def check_field(name: str) -> None:
    """The case matters: omega4 and Omega4 are different fields."""
    if name not in FIELDS:
        raise unknown_name("field", name, FIELDS)


@dataclass(frozen=True)
class ParticleOptions:
    field: str = field(default="N", metadata={"check": check_field})
    generation: Literal[1, 2, 3, "all"] = 3
    order: Order = "one_loop"

    def __post_init__(self) -> None:
        chosen = FIELDS[self.field]
        if chosen.has_generations and self.generation == "all":
            raise InputError(f"field {self.field} couples to one generation; choose 1, 2 or 3")
        allowed = (3, "all") if chosen.couples_to == ALL else (3,)
        if not chosen.has_generations and self.generation not in allowed:
            raise InputError(
                f"field {self.field} couples to {chosen.couples_to}, and has no generation to "
                "choose; remove that key from [particle]"
            )

    @property
    def chosen_generation(self) -> int | None:
        return int(self.generation) if FIELDS[self.field].has_generations else None


options = ParticleOptions


class Particle(NamedTuple):
    M: float
    g: float


@formula
def terms_at_mass(p: Particle) -> SplineTerms:
    return spline_terms(p.M, (1000 * p.g / p.M) ** 2)


def variant(chosen: ParticleOptions) -> dict[str, Any]:
    found, generation = FIELDS[chosen.field], chosen.chosen_generation
    partner = f"{found.couples_to} of generation {generation}" if generation else found.couples_to
    is_one_loop = chosen.order == "one_loop"
    conventions = Conventions(
        {"field": found.name, "generation": generation, "scale": "M", "order": chosen.order},
        f"The {found.spin} {found.name} {found.representation}, coupled to {partner}; matched at "
        "tree level at M, and run down to mZ; "
        + ("W and Z observables at one loop" if is_one_loop else "tree level there"),
    )
    papers = [fields.REFERENCE, running.REFERENCE] + [one_loop.REFERENCE] * is_one_loop
    cited = [replace(each, reference="; ".join(papers)) for each in parameters]
    return {"parameters": cited, "conventions": conventions}


def sectors(setting: Setting) -> Iterator[Sector]:
    chosen: ParticleOptions = setting.options
    terms = Record.of(SplineTerms, setting.prefix + "mass.")
    yield FormulaSector(terms_at_mass, (Record.of(Particle),), terms)
    at_mZ = run_down(FIELDS[chosen.field], chosen.chosen_generation)
    yield from effect_sectors(terms.names, at_mZ, chosen.order, setting)
