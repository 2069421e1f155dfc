"""The input schemes: (G_F, mZ, alpha), in which mW is predicted, and (G_F, mZ, mW).

The formulas all take dalpha_had5. In the mW scheme they get the root of the formula for mW: the
value at which the Standard Model, without new physics, has the given W mass.
"""

import functools
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ewfit.compiled.formula import formula, log
from ewfit.physics.quantity import Parameter
from ewfit.physics.sector import FormulaSector, Record, Sector, TableSector
from ewfit.physics.standard_model.griffin.formulas import griffin_w_mass
from ewfit.physics.standard_model.parameters import INPUTS, Inputs
from ewfit.physics.standard_model.w_boson import w_mass, w_mass_slope
from ewfit.physics.theory import Theory

# What the formulas take for dalpha_had5, and what is added to their mW.
DALPHA = "standard.dalpha_had5"
MW_OFFSET = "offset.mW"
# The dalpha_had5 at which tables of Standard Model values count as made. In the alpha scheme it is
# the input, which cannot stray far from today's. In the mW scheme new physics moves it freely.
TABULATED_DALPHA = "tabulated.dalpha_had5"
INPUT_VALUES = Record(Inputs, (*Inputs._fields[:-1], DALPHA))
TODAY = Inputs(*(each.default for each in INPUTS.values()))


class WInputs(NamedTuple):
    """The inputs of the mW scheme."""

    mZ: float
    mH: float
    mt: float
    alpha_s: float
    mW: float


@formula
def published_root(given: WInputs, offset: float) -> float:
    """The formula is linear in dalpha_had5, so one step is exact."""
    inputs = Inputs(given.mZ, given.mH, given.mt, given.alpha_s, TODAY.dalpha_had5)
    lacking = given.mW - offset - w_mass(inputs, log(given.mH))
    return inputs.dalpha_had5 + lacking / w_mass_slope(given.mH)


@formula
def griffin_step(given: WInputs, offset: float, dalpha: float) -> float:
    inputs = Inputs(given.mZ, given.mH, given.mt, given.alpha_s, dalpha)
    return dalpha + (given.mW - offset - griffin_w_mass(inputs)) / w_mass_slope(given.mH)


@formula
def griffin_root(given: WInputs, offset: float) -> float:
    """Steps with the published slope. Each gains nearly two digits, which leaves 10 eV at most."""
    dalpha = griffin_step(given, offset, published_root(given, offset))
    return griffin_step(given, offset, griffin_step(given, offset, dalpha))


@functools.cache
def inputs_of(theory: Theory) -> Mapping[str, Parameter]:
    """The five inputs. That of mW defaults to its prediction: both schemes start at one point."""
    if theory.scheme == "alpha":
        return INPUTS
    is_griffin = theory.formulas == "griffin"
    predicted = griffin_w_mass(TODAY) if is_griffin else w_mass(TODAY, log(TODAY.mH))
    predicted += theory.mW_three_loop
    mW = Parameter("mW", "m_W", "GeV", "W boson mass", default=predicted, low=0.0, high=1e6)
    return {name: INPUTS[name] for name in Inputs._fields[:-1]} | {"mW": mW}


def input_sectors(theory: Theory) -> Iterator[Sector]:
    """They give `DALPHA`, `TABULATED_DALPHA` and `MW_OFFSET`."""
    yield TableSector.of({MW_OFFSET: {"theory_mW": 1.0}}, {MW_OFFSET: theory.mW_three_loop})
    if theory.scheme == "alpha":
        yield TableSector.passing({DALPHA: "dalpha_had5"})
        yield TableSector.passing({TABULATED_DALPHA: "dalpha_had5"})
    else:
        yield TableSector.of({TABULATED_DALPHA: {}}, {TABULATED_DALPHA: TODAY.dalpha_had5})
        arguments = (Record.of(WInputs), Record.number(MW_OFFSET))
        root = griffin_root if theory.formulas == "griffin" else published_root
        yield FormulaSector(root, arguments, Record.number(DALPHA))


def formula_inputs(theory: Theory, values: Mapping[str, Any]) -> dict[str, Any]:
    """What the formulas take, by the names of `Inputs`, for parameters that may be arrays.

    It serves to check ranges, for which the published root is close enough.
    """
    found = {name: values[name] for name in inputs_of(theory)}
    if theory.scheme == "mW":
        root = np.vectorize(lambda offset, *given: published_root(WInputs(*given), offset), [float])
        offset = values.get("theory_mW", 0.0) + theory.mW_three_loop
        found["dalpha_had5"] = root(offset, *found.values())
    return found
