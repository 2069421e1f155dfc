"""Flavour assumptions: the WCxf coefficients that each of their parameters sets."""

import functools
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from ewfit.physics.eft.smefit import smefit_parameters
from ewfit.physics.eft.warsaw import (
    HEAVY,
    LIKE_CURRENTS,
    NAMES,
    ONE_CURRENT,
    OPERATORS,
    STRAIGHT,
    TWO_CURRENTS,
    Combination,
    Operator,
    coefficient,
)
from ewfit.physics.quantity import Parameter

Flavour = Literal["general", "U3", "U2", "smefit"]
CONVENTIONS: dict[Flavour, str] = {
    "general": "general flavour, with the names and normalisation of WCxf",
    "U3": "flavour U(3)^5, each parameter multiplying the sum over all generations",
    "U2": "flavour U(2)^5, with L summed over generations 1 and 2, and an LH term counted once",
    "smefit": "the flavour basis, names and normalisation of SMEFiT 4.0.0",
}


class FlavourDirection(NamedTuple):
    """A parameter, and the WCxf coefficients at one unit of it."""

    parameter: Parameter
    combination: Combination


def invariants(operator: Operator, groups: Mapping[str, str]) -> Iterator[FlavourDirection]:
    """The operator summed over the generations of each group, which has a letter or none.

    Two like currents of one group give X_iijj = X_jjii = c, which WCxf lists once, as 2c.
    """
    name, flavours = operator.name, operator.flavours
    if not flavours:
        yield FlavourDirection(coefficient(name), {name: 1.0})
    elif flavours == ONE_CURRENT:
        for letter, group in groups.items():
            yield direction(name, letter, {i + i: 1.0 for i in group})
    elif flavours in (TWO_CURRENTS, STRAIGHT, LIKE_CURRENTS):
        for a, first in groups.items():
            for b, second in groups.items():
                pairs = [(i, j) for i in first for j in second if i + i + j + j in flavours]
                twice = a == b and flavours != TWO_CURRENTS
                sizes = {(i, j): 2.0 if twice and i != j else 1.0 for i, j in pairs}
                if pairs:
                    yield direction(name, a + b, {i + i + j + j: x for (i, j), x in sizes.items()})
                if flavours == LIKE_CURRENTS and len(pairs) > 1:
                    crossed = {i + j + j + i: x for (i, j), x in sizes.items()}
                    yield direction(name, a + b, crossed, is_crossed=True)
    elif "H" in groups:  # it flips chirality, which only the third generation may
        yield direction(name, "H" * (len(flavours[-1]) // 2), {flavours[-1]: 1.0})


def direction(
    operator: str, letters: str, sizes: Mapping[str, float], is_crossed: bool = False
) -> FlavourDirection:
    name = "_".join(filter(None, [operator, letters, "x" * is_crossed]))
    words = " and ".join({"L": "light", "H": "heavy"}[each] for each in letters)
    remark = (words or "flavour-universal") + ", crossed" * is_crossed
    combination = {f"{operator}_{indices}": size for indices, size in sizes.items()}
    return FlavourDirection(coefficient(name, remark), combination)


def general() -> Iterator[FlavourDirection]:
    """The WCxf coefficients, each family after the universal name that it may have."""
    for name, operator in OPERATORS.items():
        if name == "ll":  # the crossed invariant, which is the one in muon decay
            _, crossed = invariants(operator, {"": "123"})
            yield FlavourDirection(
                coefficient(name, "flavour-universal, crossed"), crossed.combination
            )
        elif operator.flavours in (ONE_CURRENT, HEAVY):
            yield direction(name, "", dict.fromkeys(operator.flavours, 1.0))
        yield from (
            FlavourDirection(coefficient(each), {each: 1.0}) for each in operator.coefficients
        )


@functools.cache
def directions(flavour: Flavour, scale: float | None = None) -> dict[str, FlavourDirection]:
    """By name. The scale matters only where a normalisation holds a running coupling."""
    found: list[FlavourDirection]
    if flavour == "general":
        found = list(general())
    elif flavour == "smefit":
        found = [FlavourDirection(*each) for each in smefit_parameters(scale)]
    else:
        groups = {"": "123"} if flavour == "U3" else {"L": "12", "H": "3"}
        found = [each for operator in OPERATORS.values() for each in invariants(operator, groups)]
    return {each.parameter.name: each for each in found}


def shorthands(flavour: Flavour) -> dict[str, list[str]]:
    """Parameters that only set several others at once, and those others."""
    if flavour != "general":
        return {}
    found = directions(flavour)
    return {name: list(each.combination) for name, each in found.items() if name not in NAMES}
