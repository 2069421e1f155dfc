"""The LHC's Higgs rates with mW as an input."""

import pytest
from pytest import approx

import ewfit
from ewfit.physics.eft.tree_level import V2


def slopes(coefficient, scheme):
    """The relative change of some rates, per TeV^-2."""
    edits, step = [f"theory.scheme={scheme}"], 1e-3
    standard, found = (ewfit.predict({coefficient: x}, "smeft", overrides=edits) for x in (0, step))

    def width(at, decay):
        return at["Gamma_H"] * at[f"BR_H_{decay}"]

    decays = {x: width(found, x) / width(standard, x) for x in ("WW", "ZZ", "gamgam", "bb")}
    return {decay: (ratio - 1) / step for decay, ratio in decays.items()}


@pytest.mark.parametrize(("coefficient", "expected"), [("phiWB", 0.0), ("phiD", -V2 / 2)])
def test_the_decay_to_W_bosons_does_not_feel_the_Z_sector(coefficient, expected):
    """Only the Higgs field's normalisation is left. The source's figures have three digits."""
    assert slopes(coefficient, "mW")["WW"] == approx(expected, abs=0.003)
    assert slopes(coefficient, "alpha")["WW"] < -0.2


def test_muon_decay_rescales_each_width_by_its_power_of_G_F():
    powers = {"WW": 3, "ZZ": 3, "gamgam": 3, "bb": 1}
    assert slopes("ll_1221", "mW") == approx({k: n * V2 / 2 for k, n in powers.items()}, rel=0.01)
