"""The table of `ewfit predict`."""

from ewfit.analyses.predict import Prediction
from ewfit.physics.eft.warsaw import UNIT
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.report.tables.grouping import grouped
from ewfit.report.typesetting.cells import Content, Label, Marked, Number
from ewfit.report.typesetting.table import Section, Table

# Of a longer list of Wilson coefficients, only those that are not zero are shown.
MOST_ZEROS = 20


def prediction_table(prediction: Prediction) -> Table:
    def row(name: str, value: float) -> list[Content]:
        quantity, number = prediction.quantities[name], Number(value, "#.7g")
        shown = Marked(number) if name in prediction.extrapolated else number
        return [Label.of(quantity), shown, quantity.description]

    parameters, observables = prediction.parameters, prediction.observables
    coefficients = [name for name in parameters if prediction.quantities[name].unit == UNIT]
    unsaid = {*THEORY_PARAMETERS, *coefficients * (len(coefficients) > MOST_ZEROS)}
    rows: list[list[Content] | Section] = [
        Section("Parameters"),
        *(row(name, x) for name, x in parameters.items() if x or name not in unsaid),
    ]
    for heading, names in grouped("Observables", (n for n in observables if n not in parameters)):
        rows += [Section(heading), *(row(name, observables[name]) for name in names)]
    notes = ["* Its formula is used outside its range."] * bool(prediction.extrapolated)
    notes.append(f"Theory: {prediction.theory.description}.")
    notes += [f"{prediction.conventions.sentence}."] if prediction.conventions else []
    title = f"Predictions of the model {prediction.model}"
    return Table("prediction", title, ["Quantity", "Value", "Description"], rows, notes)
