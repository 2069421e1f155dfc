"""The sectors of the W and Z observables."""

import math
import sys
from collections.abc import Iterator

from ewfit.physics.sector import FormulaSector, Outside, Part, Record, Sector, TableSector
from ewfit.physics.standard_model.catalogue import quantities
from ewfit.physics.standard_model.couplings import Couplings, couplings
from ewfit.physics.standard_model.electroweak import Electroweak, electroweak
from ewfit.physics.standard_model.parameters import (
    INPUTS,
    THEORY_PARAMETERS,
    Inputs,
    TheoryErrors,
)
from ewfit.physics.theory import Theory

INPUT_VALUES = Record.of(Inputs)
# The observables without new physics, and with it.
STANDARD = Record.of(Electroweak, "standard.")
PREDICTED = Record.of(Electroweak, "predicted.")

POSITIVE = (sys.float_info.min, math.inf)
QUANTITIES = tuple(quantities())


def unphysical(name: str, value: float) -> str:
    return (
        f"these inputs are unphysical, as they give {name.removeprefix('standard.')} = "
        f"{value:.4g}; check them, with masses in GeV"
    )


def sectors(theory: Theory) -> Iterator[Sector]:
    yield FormulaSector(
        electroweak,
        (INPUT_VALUES, Record.of(TheoryErrors)),
        STANDARD,
        parameters=[*INPUTS.values(), *THEORY_PARAMETERS.values()],
        domain=dict.fromkeys(["mZ", "mH", "mt", "standard.mW"], POSITIVE),
        outside=Outside.NO_LIKELIHOOD,
        refusal=unphysical,
    )
    sources = dict(zip(Electroweak._fields, PREDICTED.names, strict=True))
    if theory.R_l == "averaged":
        sources["R_l"] = sources["R_l_averaged"]
    yield TableSector.passing(
        sources, observables=[each for each in QUANTITIES if each.name in sources]
    )
    yield FormulaSector(
        couplings,
        (INPUT_VALUES, PREDICTED),
        Record.of(Couplings),
        observables=[each for each in QUANTITIES if each.name not in sources],
    )


W_AND_Z = Part(sectors)
