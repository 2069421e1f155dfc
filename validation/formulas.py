"""The fit to GRIFFIN's output, at points that it has left out."""

import csv
from pathlib import Path

from ewfit.physics.model import Model
from ewfit.physics.standard_model.parameters import Inputs
from ewfit.physics.theory import Theory
from validation.common import Comparison, Row
from validation.predictions import labelled, predicted

LEFT_OUT = Path(__file__).parent / "reference" / "griffin_left_out.csv"
# In the core, a tenth of FCC-ee's error; for R_b, the noise of GRIFFIN's own interpolation is above
# that. In the wide box, twice the residuals of a full cubic.
ALLOWED = {
    "mW": (2.4e-5, 4.2e-4),
    "sin2_l": (2e-7, 4e-6),
    "sin2_b": (2e-7, 4e-6),
    "Gamma_Z": (1.2e-6, 4e-5),
    "sigma_had": (8e-5, 4e-5),
    "R_l": (5e-6, 8e-5),
    "R_c": (4e-8, 2e-7),
    "R_b": (1e-7, 1.6e-6),
}


def left_out_rows(table: Path = LEFT_OUT) -> list[Comparison]:
    lines = table.read_text(encoding="utf-8").splitlines()
    model = Model(theory=Theory(formulas="griffin"))
    largest = {name: [0.0, 0.0] for name in ALLOWED}
    for row in csv.DictReader(line for line in lines if not line.startswith("#")):
        found = predicted(model, {name: float(row[name]) for name in Inputs._fields}, ALLOWED)
        k = int(row["region"] == "wide")
        for name, value in found.items():
            largest[name][k] = max(largest[name][k], abs(value - float(row[name])))
    rows = []
    for name, limits in ALLOWED.items():
        pairs = list(zip(largest[name], limits, strict=True))
        cells = [f"{number:.1e}" for pair in pairs for number in pair]
        rows.append(Row([labelled(name), *cells], all(found <= most for found, most in pairs)))
    return [Comparison(["Observable", "Core", "Allowed", "Wide", "Allowed"], rows)]
