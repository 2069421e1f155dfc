"""The sectors of the W and Z observables."""

import inspect
import math
import sys
from collections.abc import Iterator
from typing import Any

from ewfit.physics.sector import FormulaSector, Outside, Part, Record, Sector, TableSector
from ewfit.physics.standard_model.catalogue import quantities
from ewfit.physics.standard_model.couplings import Couplings, couplings
from ewfit.physics.standard_model.derived import DERIVED
from ewfit.physics.standard_model.electroweak import (
    Electroweak,
    WBoson,
    ZBoson,
    by_flavour,
    w_observables,
    z_observables,
)
from ewfit.physics.standard_model.griffin.formulas import beyond_box, griffin
from ewfit.physics.standard_model.griffin.terms import HIGH, LOW, Polynomials
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS, Inputs, TheoryErrors
from ewfit.physics.standard_model.published import (
    NEAR_HIGGS,
    Fitted,
    Gains,
    higgs_logarithm,
    published,
    remote_higgs,
)
from ewfit.physics.standard_model.scheme import INPUT_VALUES, MW_OFFSET, input_sectors, inputs_of
from ewfit.physics.theory import Theory

OFFSETS = Record(TheoryErrors, (MW_OFFSET, *TheoryErrors._fields[1:]))
FITTED = Record.of(Fitted, "fitted.")
W_BOSON, Z_BOSON = Record.of(WBoson, "w_boson."), Record.of(ZBoson, "z_boson.")
# A formula that takes these and calls `by_flavour` spares the copies that `STANDARD` needs.
DISTINCT = (W_BOSON, Z_BOSON, FITTED)
# The observables without new physics, and with it.
STANDARD = Record.of(Electroweak, "standard.")
PREDICTED = Record.of(Electroweak, "predicted.")
# Only the mW scheme has it.
PREDICTED_DALPHA = "predicted.dalpha_had5"

POSITIVE = (sys.float_info.min, math.inf)


def unphysical(name: str, value: float) -> str:
    return (
        f"these inputs are unphysical, as they give {name.rpartition('.')[2]} = "
        f"{value:.4g}; check them, with masses in GeV"
    )


def formula_sectors(theory: Theory) -> Iterator[Sector]:
    """They give `FITTED`."""
    given = (INPUT_VALUES, Record.number("log.mH"))
    yield FormulaSector(higgs_logarithm, (INPUT_VALUES,), given[1])
    if theory.formulas == "griffin":
        beyond = Record.of(Polynomials, "beyond_box.")
        box = dict(zip(INPUT_VALUES.names, zip(LOW, HIGH, strict=True), strict=True))
        yield FormulaSector(beyond_box, given, beyond, zero_within=box)
        yield FormulaSector(griffin, (*given, beyond), FITTED)
    else:
        gains = Record.of(Gains, "remote_higgs.")
        yield FormulaSector(remote_higgs, given, gains, zero_within={"mH": NEAR_HIGGS})
        yield FormulaSector(published, (*given, gains), FITTED)


def standard_sectors(theory: Theory) -> Iterator[Sector]:
    """They give `DISTINCT` and `STANDARD`."""
    errors = [THEORY_PARAMETERS[name] for name in TheoryErrors._fields]
    yield FormulaSector(
        w_observables,
        (INPUT_VALUES, FITTED, OFFSETS),
        W_BOSON,
        parameters=[*inputs_of(theory).values(), *errors],
        domain=dict.fromkeys(["mZ", "mH", "mt", "w_boson.mW"], POSITIVE),
        outside=Outside.NO_LIKELIHOOD,
        refusal=unphysical,
    )
    yield FormulaSector(z_observables, (FITTED, OFFSETS), Z_BOSON)
    found: tuple[Any, ...] = by_flavour(*(kind(*names) for kind, names in DISTINCT))
    sources = dict(zip(STANDARD.names, found, strict=True))
    constants = {name: each for name, each in sources.items() if isinstance(each, float)}
    yield TableSector.of({n: {sources[n]: 1.0} for n in sources if n not in constants}, constants)


def derived_sectors() -> Iterator[Sector]:
    records = {"inputs": INPUT_VALUES, "standard": STANDARD, "predicted": PREDICTED}
    for function, is_linear, quantity in DERIVED:
        yield FormulaSector(
            function,
            tuple(records[name] for name in inspect.signature(function).parameters),
            Record.number(quantity.name),
            linear_in=PREDICTED.names * is_linear,
            observables=[quantity],
        )


def sectors(theory: Theory) -> Iterator[Sector]:
    described = quantities(theory)
    yield from input_sectors(theory)
    yield from formula_sectors(theory)
    yield from standard_sectors(theory)
    sources = dict(zip(Electroweak._fields, PREDICTED.names, strict=True))
    if theory.R_l == "averaged":
        sources["R_l"] = sources["R_l_averaged"]
    if theory.scheme == "mW":
        del sources["mW"]
        sources["dalpha_had5"] = PREDICTED_DALPHA
    yield TableSector.passing(
        sources, observables=[each for each in described if each.name in sources]
    )
    yield from derived_sectors()
    yield FormulaSector(
        couplings,
        (Record.of(Inputs), PREDICTED),
        Record.of(Couplings),
        observables=[each for each in described if each.name in Couplings._fields],
    )


W_AND_Z = Part(sectors)
