"""Fits of the shipped scenarios, against published and independently computed figures."""

from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from ewfit.fit.density.posterior import Posterior
from ewfit.fit.run import run
from ewfit.inputs.config.editable import load_problem
from ewfit.physics.scenario import shipped_names

ROOT = Path(__file__).parents[2]
CONFIGS = sorted(
    path.name for path in (ROOT / "configs").glob("*.cfg") if "\nmodel = " in path.read_text()
)


def short_fit(config, *overrides):
    return run(load_problem(config, ["sampler.seed=1", "sampler.draws=5000", *overrides]))


def assert_agrees(result, expected, sigmas, errors, correlations=()):
    """Means within so many `sigmas`, errors within a share, and correlations within 0.03."""
    points = result.points(list(expected))
    for draws, (name, (mean, sd)) in zip(points.T, expected.items(), strict=True):
        assert draws.mean() == approx(mean, abs=sigmas * sd), name
        assert draws.std() == approx(sd, rel=errors), name
    if correlations:
        found = np.corrcoef(points.T)[np.triu_indices(len(expected), 1)]
        assert found == approx(correlations, abs=0.03)


def test_S_and_T_agree_with_an_independent_calculation():
    expected = {"S": (0.005, 0.072), "T": (0.021, 0.056)}
    assert_agrees(short_fit("st.cfg"), expected, 0.06, 0.03, [0.93])


def test_S_T_U_of_de_blas_et_al():
    """arXiv:2204.04204, with the conservative average of the W mass."""
    expected = {"S": (0.004, 0.096), "T": (0.040, 0.120), "U": (0.134, 0.095)}
    assert_agrees(short_fit("stu_deblas2022.cfg"), expected, 0.1, 0.06, [0.90, -0.60, -0.81])
    expected = {"S": (0.086, 0.077), "T": (0.177, 0.070)}
    assert_agrees(short_fit("st_deblas2022.cfg"), expected, 0.1, 0.06, [0.89])


def test_kappas_of_atlas():
    result = short_fit("kappa_atlas2022.cfg")
    # arXiv:2207.00092 uses the full likelihood, of which the table is a summary.
    assert_agrees(result, {"kV": (1.035, 0.031), "kF": (0.95, 0.05)}, 0.5, 0.1)
    # An independent fit of the same table.
    assert_agrees(result, {"kV": (1.025, 0.031), "kF": (0.945, 0.052)}, 0.15, 0.06)


@pytest.mark.parametrize(("year", "N_nu"), [(2005, (2.9840, 0.0082)), (2020, (2.9963, 0.0074))])
def test_number_of_neutrinos_of_lep(year, N_nu):
    """hep-ex/0509008 and arXiv:1912.02067."""
    assert_agrees(short_fit(f"neutrinos_lep{year}.cfg"), {"N_nu": N_nu}, 0.3, 0.05)


def test_electroweak_and_higgs_data_both_constrain_kV():
    together = short_fit("ew_higgs.cfg").draws("kV")
    higgs = short_fit("kappa.cfg").draws("kV")
    electroweak = short_fit("sm.cfg", "fit.model=kappa", "parameters.kV=flat(0, 2)").draws("kV")
    assert together.std() == approx((higgs.var() ** -1 + electroweak.var() ** -1) ** -0.5, rel=0.15)
    assert together.std() < 0.9 * higgs.std()


def test_every_chain_shares_its_time_between_the_zbb_modes():
    result = short_fit("zbb.cfg")
    mirror = -0.2327 / 3
    dgR_b = result.draws("dgR_b")
    assert (dgR_b > mirror).mean(axis=1) == approx(0.5, abs=0.05)
    assert dgR_b[dgR_b > mirror].mean() + dgR_b[dgR_b < mirror].mean() == approx(
        2 * mirror, abs=5e-4
    )
    assert [mode.weight for mode in result.summary.modes] == approx([0.5, 0.5], abs=0.03)


@pytest.mark.slow
def test_two_doublets_agree_with_a_long_random_walk():
    ours = run(load_problem("two_doublets.cfg", ["sampler.seed=1"]))
    # The walk crosses slowly between the arms: a tenth of this length can itself be off by 0.05.
    walk = short_fit(
        "two_doublets.cfg", "sampler.method=random_walk", "sampler.draws=20000", "sampler.thin=1000"
    )

    def features(result):
        mH2, mA, mHp, mW = (result.draws(name).ravel() for name in ("mH2", "mA", "mHp", "mW"))
        return [mH2, mA, mHp, mW, np.minimum(abs(mHp - mA), abs(mHp - mH2)), abs(mA - mH2)]

    for found, expected in zip(features(ours), features(walk), strict=True):
        levels = np.array([0.05, 0.25, 0.5, 0.75, 0.95])
        shares = (found[:, None] < np.quantile(expected, levels)).mean(axis=0)
        assert shares == approx(levels, abs=0.03)


def test_every_scenario_has_a_config():
    used = {source.name for name in CONFIGS for source in load_problem(name).models}
    assert used >= set(shipped_names())


@pytest.mark.slow
@pytest.mark.parametrize("config", CONFIGS)
def test_configs_converge_as_shipped(run_cli, config):
    outcome = run_cli(config, "--set", "sampler.seed=1", "--json")
    assert outcome.status == 0, outcome.stderr


def test_tevatron_rates_are_refused_under_smeft(run_cli):
    outcome = run_cli("smeft.cfg", "--set", "data.add=higgs_tevatron")
    assert outcome.status == 2
    assert "none for the Tevatron" in outcome.stderr


def test_an_excluded_measurement_is_predicted(run_cli):
    flags = ["--set", "data.exclude=mW, mt", "--set", "sampler.draws=2000", "--json"]
    assert "mW" in run_cli("sm.cfg", *flags).json()["quantities"]
    flags[1] = "data.exclude=mW"
    found = run_cli("sm.cfg", *flags, "--set", "sampler.seed=1").json()["quantities"]["mW"]
    # An independent calculation on the same data.
    assert (found["mean"], found["sd"]) == approx((80.3552, 0.0061), abs=3e-4)


def test_data_far_from_any_prediction_give_only_ewfits_own_warnings(run_cli):
    flags = ["--set", "measurements.mW=80.7 +- 0.001", "--set", "sampler.draws=1000"]
    outcome = run_cli("sm.cfg", *flags, "--set", "sampler.seed=1")
    assert "the range of the formulas" in outcome.stderr
    assert "encountered" not in outcome.stderr


@pytest.mark.parametrize("config", CONFIGS)
def test_the_density_is_a_number_however_far_a_proposal_strays(config):
    posterior, rng = Posterior(load_problem(config)), np.random.default_rng(0)
    points, density = posterior.prior.sample(rng, 5000), posterior.density
    centre, reach = np.median(points, axis=0), 10 ** rng.uniform(0, 7, (len(points), 1))
    strays = np.where(rng.random(points.shape) < 0.5, points, centre + (points - centre) * reach)
    assert (density(np.clip(strays, density.lower, density.upper)) < np.inf).all()
