from matplotlib.mathtext import MathTextParser

from ewfit.physics.catalogue import OBSERVABLES, exceeded_ranges, find_quantity
from ewfit.physics.standard_model.couplings import Couplings
from ewfit.physics.standard_model.electroweak import Electroweak
from ewfit.physics.standard_model.parameters import INPUTS, THEORY_PARAMETERS

DEFAULTS = {name: parameter.default for name, parameter in INPUTS.items()}


def test_every_prediction_is_described():
    for name in (*Electroweak._fields, *Couplings._fields, "Gamma_H", "mu_ggF+bbH_VV_8TeV"):
        quantity = find_quantity(name)
        assert all([quantity.tex, quantity.description, quantity.reference, quantity.validity])


def test_labels_are_distinct_and_are_mathtext():
    quantities = [*OBSERVABLES.values(), *THEORY_PARAMETERS.values()]
    labels = [quantity.tex for quantity in [*quantities, find_quantity("mu_ttH+tH_bb_8TeV")]]
    assert len(set(labels)) == len(labels)
    # The signal strengths are a product of two short lists, which every eighth of them covers.
    rates = [label for label in labels if label.startswith(r"\mu")]
    chosen = [label for label in labels if label not in rates] + rates[::8] + rates[-1:]
    assert MathTextParser("path").parse(f"${' '.join(chosen)}$").width > 0


def test_todays_inputs_are_within_every_range():
    assert list(exceeded_ranges(OBSERVABLES.values(), DEFAULTS)) == []


def test_points_outside_a_range_are_found_by_name():
    quantities = [OBSERVABLES[name] for name in ("mW", "Gamma_Z", "Gamma_H", "mt")]
    points = DEFAULTS | {"mH": [125, 60, 15, 125], "mt": [172, 172, 172, 200]}
    found = exceeded_ranges(quantities, points)
    assert {(name, *affected): list(outside) for name, _, outside, affected in found} == {
        ("mt", "mW", "Gamma_Z"): [False, False, False, True],
        ("mH", "Gamma_Z"): [False, False, True, False],
        ("mH", "Gamma_H"): [False, True, True, False],
    }
