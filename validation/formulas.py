"""The fit to GRIFFIN's output, at points that it has left out, and projected errors of S and T."""

import csv
import math
from pathlib import Path

import ewfit
from ewfit.errors import collected_warnings
from ewfit.inputs.config.editable import load_problem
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


def as_in_reference(errors: str, *parameters: str) -> list[str]:
    """The reference has no errors of extraction, and no asymmetries AFB_b and AFB_c."""
    theory = [f"theory.errors={errors}", "theory.extraction=none"]
    data = ["projection.collider=fcc_ee_2025", "data.exclude=AFB_b, AFB_c"]
    return [*theory, *data, *(f"parameters.theory_{each}" for each in parameters)]


def quark_angles(width: float) -> list[str]:
    return [f"sin2_{quark}=gaussian(0, {width})" for quark in "qb"]


# The settings of st.cfg, and sigma(S) and sigma(T) from a calculation that is not published.
PROJECTED = {
    "`fcc_ee`, `future`": (["projection.collider=fcc_ee"], (0.0079, 0.0057)),
    "`fcc_ee_2025`, `future`": (
        as_in_reference("future", "sigma_had=0", "R_c=0"),
        (0.0058, 0.0048),
    ),
    "`fcc_ee_2025`, `conservative`": (
        as_in_reference("conservative", *quark_angles(7e-6)),
        (0.0037, 0.0035),
    ),
    "`fcc_ee_2025`, `aggressive`": (
        as_in_reference("aggressive", *quark_angles(6e-7)),
        (0.0011, 0.0010),
    ),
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


def projected_row(scenario: str, draws: int = 25_000) -> Row:
    settings, expected = PROJECTED[scenario]
    settings = [*settings, "sampler.seed=1", f"sampler.draws={draws}"]
    with collected_warnings():  # that some errors are recalled
        result = ewfit.run(load_problem("st", settings).replace(output=None))
    found = [float(result.draws(name).std()) for name in "ST"]
    pairs = list(zip(found, expected, strict=True))
    # Half the reference's last digit, and four Monte Carlo errors of a standard deviation.
    agrees = all(abs(a - b) <= 5e-5 + 4 * b / math.sqrt(2 * 4 * draws) for a, b in pairs)
    return Row([scenario, *(text for a, b in pairs for text in (f"{a:.5f}", f"{b:.4f}"))], agrees)


def projected_errors() -> list[Comparison]:
    columns = ["Scenario", "σ(S)", "Reference", "σ(T)", "Reference"]
    return [Comparison(columns, [projected_row(name) for name in PROJECTED])]
