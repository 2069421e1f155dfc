"""Observables with formulas of their own."""

import pytest

import ewfit
from ewfit.physics.model import Model
from ewfit.physics.quantity import Quantity
from ewfit.physics.scenario import shipped_scenario
from ewfit.physics.standard_model import sectors


def test_the_ratio_of_tau_to_electron_follows_their_couplings():
    found = ewfit.predict({"phil3_33": 0.02, "phil3_11": 0.005}, "smeft")
    assert found["R_W_tau_e"] == pytest.approx(1 + 2 * 0.015 * 0.24622**2, abs=1e-8)
    assert "phil3_33" in Model([shipped_scenario("smeft")]).linear_in(["R_W_tau_e"])


def test_one_entry_adds_an_observable(monkeypatch):
    def sin2_on_shell(inputs, predicted):
        return 1 - (predicted.mW / inputs.mZ) ** 2

    monkeypatch.setattr(sectors, "DERIVED", [(sin2_on_shell, False, Quantity("sin2_on_shell"))])
    found = ewfit.predict({"T": 0.1}, "oblique")
    assert found["sin2_on_shell"] == pytest.approx(1 - (found["mW"] / found["mZ"]) ** 2)
    assert "T" not in Model([shipped_scenario("oblique")]).linear_in(["sin2_on_shell"])
