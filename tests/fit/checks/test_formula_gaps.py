"""Fits to data off the Z pole as a user runs them, and what is refused."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import ewfit
from ewfit.inputs.config.editable import load_problem

LEP2 = "lep2_sigma_mumu, lep2_sigma_tautau, lep2_AFB_mumu, lep2_AFB_tautau"
SHORT = ["--set=sampler.draws=2000", "--set=sampler.seed=1"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("predict --model dark_photon M=91.2 epsilon=0.001", "M from 83.7 to 98.7"),
        ("predict --model dark_photon M=3 epsilon=0.001", "M below 10"),
        ("predict --model dark_photon M=80 epsilon=0.03", "only up to 0.05"),
        ("predict --model z_prime M=150 theta_m=0.06", "only up to 0.05"),
        ("predict --model z_prime M=1000 g=0.1", "only charges = B-L"),
        ("dark_photon --set parameters.M=90", "move the value of M"),
        ("dark_photon --set parameters.M=flat(20,120)", "M from 83.7 to 98.7"),
        ("dark_photon --set parameters.M=200", f"out of the data: {LEP2}"),
        ("dark_photon --set parameters.epsilon=0.3", "only up to 0.05"),
        ("dark_photon --set data.add=lep2_sigma_WW", "W-pair production"),
        ("z_prime --set parameters.M=log_flat(200,5000)", "LEP 2 with M from 100 to 300"),
        ("singlet --set data.add=lep2_AFB_mumu", "LEP 2 with m2 below 200"),
        ("sm_off_peak --set data.add=QW_Cs_porsev_2009", "caesium"),
        ("sm_off_peak --set data.add=QW_Tl_seattle", "thallium"),
        ("sm --set measurements.sigma_mumu_189GeV=3.1+-0.1", "sigma_mumu_188.6GeV"),
    ],
)
def test_refusals(run_cli, words, cause):
    outcome = run_cli(*words.split())
    assert outcome.status == 2 and cause in " ".join(outcome.stderr.split())


def test_a_prediction_near_the_resonance_leaves_out_only_lep2(run_cli):
    found = run_cli("predict", "--model", "dark_photon", "M=200", "epsilon=0.02", "--json").json()
    assert found["observables"]["AFB_mumu_130.2GeV"] is None
    assert found["observables"]["QW_p"] == approx(0.0712, abs=1e-4)
    (warning,) = found["warnings"]
    assert "LEP 2 with M from 100 to 300" in warning


def test_a_fit_without_lep2_may_lie_at_its_energies(run_cli):
    edits = ["--set=parameters.M=200", f"--set=data.remove={LEP2}"]
    assert run_cli("dark_photon", *edits, *SHORT).status == 0


def test_a_posterior_that_the_bound_on_the_mixing_would_shape_is_refused(run_cli):
    Path("weak.cfg").write_text(
        "[fit]\nmodel = dark_photon\n[parameters]\nM = 30\nepsilon = flat(0, 0.5)\n[data]\n"
    )
    outcome = run_cli("weak.cfg", "--set=data.sets=QW_Tl_pdg")
    assert outcome.status == 2 and "|theta| = 0.05" in outcome.stderr


def test_theory_errors_come_only_with_their_observables():
    def errors(config, *edits):
        priors = load_problem(config, edits).priors
        return {name: p.sigma for name, p in priors.items() if "QW" in name or "WW" in name}

    assert errors("sm") == errors("sm_off_peak", "theory.errors=none") == {}
    assert "theory_QW_p" not in load_problem("sm").fixed
    assert errors("sm", "data.add=lep2_sigma_WW") == {"theory_sigma_WW": 0.005}
    assert errors("sm_off_peak")["theory_QW_e"] == 0.001
    assert errors("sm_off_peak", "theory.errors=future")["theory_QW_e"] == 0.00024


def test_the_means_of_lep2_over_the_standard_model():
    """Against an independent average with the same correlations."""
    standard = ewfit.predict()
    for name, expected in [("mumu", (0.9930, 0.0137)), ("tautau", (0.9983, 0.0202))]:
        data = ewfit.read_data(f"lep2_sigma_{name}")
        errors = np.array([row.error for row in data])
        shape = np.array([standard[row.observable] for row in data])
        weights = np.linalg.solve(data.correlation * np.outer(errors, errors), shape)
        found = (weights @ data.values / (weights @ shape), (weights @ shape) ** -0.5)
        assert found == approx(expected, abs=6e-5)


def test_tables_give_each_series_a_heading(run_cli, short_fit):
    lines = run_cli("summary", short_fit("sm_off_peak")).stdout.splitlines()
    assert sum(line.startswith("LEP 2: ") for line in lines) == 4
    assert (
        sum(line.startswith(("sigma_mumu", "sigma_tau", "AFB_mumu", "AFB_tau")) for line in lines)
        == 39
    )
    assert lines[lines.index("Low energy") + 1].startswith("QW_Cs")


@pytest.mark.parametrize("level", ["present", "future", "none"])
def test_data_added_in_python_bring_their_theory_errors(level):
    plain, full = (load_problem(each, [f"theory.errors={level}"]) for each in ("sm", "sm_off_peak"))
    added = plain.replace(data=full.data)
    assert added.priors == full.priors
    assert ("theory_QW_e" in added.model.parameters) == (level != "none")
    fixed = added.with_prior("theory_mW", 0).with_prior("mZ", 91.19)
    assert fixed.without("QW_e").replace(data=full.data).priors == fixed.priors
