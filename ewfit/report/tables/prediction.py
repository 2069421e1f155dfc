"""The table of `ewfit predict`."""

from ewfit.analyses.predict import Prediction
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.report.cells import Content, Label, Marked, Number
from ewfit.report.table import Section, Table


def prediction_table(prediction: Prediction) -> Table:
    def row(name: str, value: float) -> list[Content]:
        quantity, number = prediction.quantities[name], Number(value, "#.7g")
        shown = Marked(number) if name in prediction.extrapolated else number
        return [Label.of(quantity), shown, quantity.description]

    parameters, observables = prediction.parameters, prediction.observables
    rows: list[list[Content] | Section] = [
        Section("Parameters"),
        *(row(name, x) for name, x in parameters.items() if x or name not in THEORY_PARAMETERS),
        Section("Observables"),
        *(row(name, x) for name, x in observables.items() if name not in parameters),
    ]
    notes = ["* Its formula is used outside its range."] * bool(prediction.extrapolated)
    notes.append(f"Theory: {prediction.theory.description}.")
    title = f"Predictions of the model {prediction.model}"
    return Table("prediction", title, ["Quantity", "Value", "Description"], rows, notes)
