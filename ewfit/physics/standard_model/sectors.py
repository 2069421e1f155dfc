"""The sectors of the W and Z observables."""

import math
import sys
from collections.abc import Iterator

from ewfit.physics.sector import FormulaSector, Outside, Part, Record, Sector, TableSector
from ewfit.physics.standard_model.catalogue import quantities
from ewfit.physics.standard_model.couplings import Couplings, couplings
from ewfit.physics.standard_model.electroweak import Electroweak, electroweak
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS, Inputs, TheoryErrors
from ewfit.physics.standard_model.scheme import INPUT_VALUES as INPUT_VALUES
from ewfit.physics.standard_model.scheme import MW_OFFSET, input_sectors, inputs_of
from ewfit.physics.theory import Theory

OFFSETS = Record(TheoryErrors, (MW_OFFSET, *TheoryErrors._fields[1:]))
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


def sectors(theory: Theory) -> Iterator[Sector]:
    described = quantities(theory)
    yield from input_sectors(theory)
    yield FormulaSector(
        electroweak,
        (INPUT_VALUES, OFFSETS),
        STANDARD,
        parameters=[*inputs_of(theory).values(), *THEORY_PARAMETERS.values()],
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
    yield FormulaSector(
        couplings,
        (Record.of(Inputs), PREDICTED),
        Record.of(Couplings),
        observables=[each for each in described if each.name in Couplings._fields],
    )


W_AND_Z = Part(sectors)
