"""The flavour assumptions, and the key ``prior`` that switches a whole basis on."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import ortho_group

from ewfit.errors import InputError
from ewfit.inputs.config.editable import load_problem
from ewfit.physics.eft.flavour import directions
from ewfit.physics.eft.warsaw import LIKE_CURRENTS, OPERATORS, as_vector
from ewfit.stats.priors.flat import Flat


def coefficients(*edits):
    problem = load_problem("smeft_u3", edits)
    return {name: prior for name, prior in problem.priors.items() if prior == Flat(-4, 4)}


@pytest.mark.parametrize(
    ("flavour", "count"), [("general", 227), ("U3", 41), ("U2", 124), ("smefit", 118)]
)
def test_prior_switches_on_a_basis_of_full_rank(flavour, count):
    names = coefficients(f"smeft.flavour={flavour}")
    matrix = [as_vector(directions(flavour, 1000.0)[name].combination) for name in names]
    assert len(names) == np.linalg.matrix_rank(matrix) == count


@pytest.mark.parametrize(("flavour", "size"), [("U3", 3), ("U2", 2)])
def test_products_of_like_currents_are_invariant(flavour, size):
    rotation = np.identity(3)
    rotation[:size, :size] = ortho_group.rvs(size, random_state=1)
    for name, each in directions(flavour).items():
        if OPERATORS[name.partition("_")[0]].flavours == LIKE_CURRENTS:
            tensor = np.zeros((3,) * 4)
            for wcxf, factor in each.combination.items():
                tensor[tuple(int(i) - 1 for i in wcxf[-4:])] = factor
            tensor = tensor + tensor.transpose(2, 3, 0, 1)
            assert np.einsum("ijkl,ai,bj,ck,dl", tensor, *[rotation] * 4) == approx(
                tensor, abs=1e-12
            )


def test_smefit_has_its_own_signs_and_factors():
    basis = {name: each.combination for name, each in directions("smefit", 1000.0).items()}
    assert basis["c3pQ3"] == {"phiq1_33": 1, "phiq3_33": 1}
    assert basis["ctG"] == approx({"uG_33": -1.0637}, abs=1e-4)
    assert basis["ctW"] == approx({"uW_33": -1, "uB_33": -1.8674}, abs=1e-4)
    assert (basis["cll1221"], basis["cee1122"]) == ({"ll_1221": 2}, {"ee_1122": 4})
    assert basis["cQQ8"] == approx({"qq1_3333": 1 / 24, "qq3_3333": 1 / 8})
    assert basis["cqmu"] == {"qe_1122": 1, "qe_2222": 1}


def test_prior_leaves_what_is_listed_and_what_that_sets():
    edits = "smeft.flavour=general", "parameters.phiD=0", "parameters.phie=flat(-1, 1)"
    names = coefficients(*edits)
    assert len(names) == 227 - 4
    assert names.keys().isdisjoint(["phiD", "phie_11", "phie_22", "phie_33"])


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        ("smeft.prior=0.1", "must be a prior"),
        ("smeft.flavour=MFV", "'general' or 'U3'"),
        ("smeft.order=nlo", "'tree' or 'one_loop'"),
        ("smeft.scale=1 TeV", "finite number"),
        ("parameters.phiu_33=0.1", "phiu_33"),
    ],
)
def test_slips_are_refused(edit, words):
    with pytest.raises(InputError, match=words):
        load_problem("smeft_u3", [edit])


def test_a_problem_states_its_conventions_defaults_included():
    assert load_problem("smeft").conventions.values == {
        "scale": None, "order": "tree", "flavour": "general", "scheme": "alpha"
    }  # fmt: skip
    edited = load_problem("smeft_u2", ["smeft.order=tree", "theory.scheme=mW"])
    assert list(type(edited).from_json(edited.to_json()).conventions.values.values()) == [
        1000, "tree", "U2", "mW"
    ]  # fmt: skip
