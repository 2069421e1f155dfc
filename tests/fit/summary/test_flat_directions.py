"""Flat directions, against the ones known in closed form."""

from pytest import approx

from ewfit.fit.run import run
from ewfit.inputs.config.editable import load_problem

COT2 = 0.76903 / 0.23097


def summary(config, *overrides):
    return run(load_problem(config, ["sampler.seed=1", "sampler.draws=2000", *overrides])).summary


def prior_driven(found):
    return {name for name, each in found.quantities.items() if each.prior_driven}


def test_a_constrained_fit_has_none():
    for config in ("smeft.cfg", "triplet.cfg"):  # the triplet's slope vanishes at its mode
        found = summary(config)
        assert (found.flat_directions, prior_driven(found)) == ((), set())


def test_the_two_of_the_smeft():
    found = summary("smeft.cfg", "parameters.phiWB=flat(-1, 1)", "parameters.phiD=flat(-1, 1)")
    first = {"phiWB": 1, "phil3": -(COT2**0.5), "phiq3": -(COT2**0.5)}
    second = {"phiD": 1, "phil3": -COT2 / 4, "phiq3": -COT2 / 4, "phil1": -1 / 4, "phie": -1 / 2}
    second |= {"phiq1": 1 / 12, "phiu": 1 / 3, "phid": -1 / 6}
    assert found.flat_directions == (approx(first, rel=2e-3), approx(second, rel=2e-3))
    assert prior_driven(found) >= {"phiWB", "phiD", "phil3", "phiq3", "phil1", "phie"}
    assert prior_driven(found).isdisjoint({"ll", "mt", "mW", "theory_mW"})


def test_a_parameter_that_nothing_measures():
    found = summary("st.cfg", "parameters.U=gaussian(0, 1)", "data.exclude=mW, Gamma_W")
    assert found.flat_directions == ({"U": 1.0},)
    assert prior_driven(found) == {"U", "mW", "Gamma_W"}


def test_a_curved_one():
    """Signal strengths stay the same if all kappas grow by k, and 1 - BR_und falls by k^2."""
    overrides = ["parameters.BR_und=flat(0, 0.5)", "parameters.kF=flat(0, 2)"]
    found = summary("kappa.cfg", *overrides, "output.observables=Gamma_H")
    kV, kF, BR_und = (found.quantities[name].median for name in ("kV", "kF", "BR_und"))
    expected = {"kV": 1, "kF": kF / kV, "BR_und": 2 * (1 - BR_und) / kV}
    assert found.flat_directions == (approx(expected, rel=0.05),)
    assert prior_driven(found) == {"kV", "kF", "BR_und", "Gamma_H"}


def test_everything_on_a_printed_direction_is_marked():
    """The data bound phid so loosely that the direction adds little to its variance."""
    found = summary("smeft.cfg", "parameters.phiWB=flat(-2, 2)", "parameters.phiD=flat(-2, 2)")
    assert "phid" in found.flat_directions[1]
    assert prior_driven(found) >= set().union(*found.flat_directions)
