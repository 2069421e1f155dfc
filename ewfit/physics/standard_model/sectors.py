"""The sectors of the W and Z observables."""

import inspect
import math
import sys
from collections.abc import Iterator

from ewfit.physics.sector import FormulaSector, Outside, Part, Record, Sector, TableSector
from ewfit.physics.standard_model.catalogue import quantities
from ewfit.physics.standard_model.couplings import Couplings, couplings
from ewfit.physics.standard_model.derived import DERIVED
from ewfit.physics.standard_model.electroweak import Electroweak, observables
from ewfit.physics.standard_model.griffin import beyond_box, griffin
from ewfit.physics.standard_model.griffin_terms import HIGH, LOW, Polynomials
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS, Inputs, TheoryErrors
from ewfit.physics.standard_model.published import Fitted, Widths, heavy_higgs_gains, published
from ewfit.physics.standard_model.scheme import INPUT_VALUES as INPUT_VALUES
from ewfit.physics.standard_model.scheme import MW_OFFSET, input_sectors, inputs_of
from ewfit.physics.standard_model.z_pole import HEAVY
from ewfit.physics.theory import Theory

OFFSETS = Record(TheoryErrors, (MW_OFFSET, *TheoryErrors._fields[1:]))
FITTED = Record.of(Fitted, "fitted.")
# The observables without new physics, and with it.
STANDARD = Record.of(Electroweak, "standard.")
PREDICTED = Record.of(Electroweak, "predicted.")
# Only the mW scheme has it.
PREDICTED_DALPHA = "predicted.dalpha_had5"

POSITIVE = (sys.float_info.min, math.inf)


def unphysical(name: str, value: float) -> str:
    return (
        f"these inputs are unphysical, as they give {name.removeprefix('standard.')} = "
        f"{value:.4g}; check them, with masses in GeV"
    )


def formula_sectors(theory: Theory) -> Iterator[Sector]:
    """They give `FITTED`."""
    if theory.formulas == "griffin":
        beyond = Record.of(Polynomials, "beyond_box.")
        box = dict(zip(INPUT_VALUES.names, zip(LOW, HIGH, strict=True), strict=True))
        yield FormulaSector(beyond_box, (INPUT_VALUES,), beyond, zero_within=box)
        yield FormulaSector(griffin, (INPUT_VALUES, beyond), FITTED)
    else:
        gains, light = Record.of(Widths, "heavy_higgs."), {"mH": (0.0, HEAVY)}
        yield FormulaSector(heavy_higgs_gains, (INPUT_VALUES,), gains, zero_within=light)
        yield FormulaSector(published, (INPUT_VALUES, gains), FITTED)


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
    yield FormulaSector(
        observables,
        (INPUT_VALUES, FITTED, OFFSETS),
        STANDARD,
        parameters=[
            *inputs_of(theory).values(),
            *(THEORY_PARAMETERS[name] for name in TheoryErrors._fields),
        ],
        domain=dict.fromkeys(["mZ", "mH", "mt", "standard.mW"], POSITIVE),
        outside=Outside.NO_LIKELIHOOD,
        refusal=unphysical,
    )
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
