import csv
import io
import math
import re

import numpy as np
import pytest
from scipy import stats

import ewfit
from ewfit.analyses.compare.prior_width import widened
from ewfit.fit.storage.unfinished import unfinished_folder
from ewfit.inputs.config.editable import load_problem

# On the data of sm.cfg, from an independent calculation, for priors that are flat on (-1, 1).
LN_B_ST, LN_B_STU = -5.70, -7.90
SHORT = {"sampler.draws": 3000, "sampler.burn_in": 500, "sampler.seed": 1}


@pytest.fixture(scope="module")
def st_file(short_fit):
    return short_fit("st")


@pytest.fixture(scope="module")
def three(sm_file, st_file, stu_file):
    return ewfit.compare([sm_file, st_file, stu_file], widths=[1e-3, 1, 10], cross_checks=True)


def fit(config, **edits):
    return ewfit.run(load_problem(config, SHORT | edits), threads=1)


def assert_close(estimate, exact):
    assert abs(estimate.value - exact) < 4 * estimate.error < 0.08


def test_the_bayes_factors_of_the_oblique_fits(three):
    sm, st, stu = three.models
    assert (sm.ln_bayes_factor.value, sm.ln_bayes_factor.error) == (0, 0)
    for model, expected in (st, LN_B_ST), (stu, LN_B_STU):
        assert model.ln_bayes_factor.value == pytest.approx(expected, abs=0.012)
        assert 0 < model.ln_bayes_factor.error < 0.01
        assert model.jeffreys == "decisive"
    odds = np.exp([0, LN_B_ST, LN_B_STU])
    assert [each.probability for each in three.models] == pytest.approx(odds / odds.sum(), rel=0.02)
    assert three.converged and not three.warnings and three.most_probable == sm.file
    assert st.priors == {"S": "flat(-1, 1)", "T": "flat(-1, 1)", "U": "0"}
    assert three.shared_priors["mt"] == "flat(100, 250)"


def test_each_wide_prior_costs_its_occam_factor(three):
    for model, parameters in zip(three.models[1:], (2, 3), strict=True):
        narrow, own, wide = model.prior_width
        assert_close(narrow.ln_bayes_factor, 0)
        assert own.ln_bayes_factor == model.ln_bayes_factor
        assert_close(wide.ln_bayes_factor, own.ln_bayes_factor.value - parameters * math.log(10))
        assert wide.priors["S"] == "flat(-10, 10)"


@pytest.mark.parametrize(
    ("names", "prior"),
    [
        ("BR_inv", "flat(0, 0.4)"),
        ("BR_inv", "flat_power(0, 0.4, 2)"),
        ("BR_inv", "flat_in(sqrt, 0, 0.4)"),
        ("BR_inv", "gaussian(0, 0.1, low=0, high=0.4)"),
        ("BR_inv", "split_gaussian(0.05, 0.1, 0.05, low=0, high=0.4)"),
        ("BR_inv", "gaussian_flat(0, 0.1, 0.1, low=0, high=0.4)"),
        ("BR_inv", "maxent(0, 0.4, mean=0.05)"),
        ("BR_inv", "tabulated([0, 0.1, 0.4], [1, 2, 1])"),
        ("BR_inv", "reference(0, 0.4)"),
        ("BR_inv, BR_und", "jeffreys([0, 0], [0.4, 0.4])"),
        (
            "BR_inv, BR_und",
            "correlated_gaussian([0, 0], [0.1, 0.1], [[1, 0], [0, 1]], "
            "low=[0, 0], high=[0.4, 0.4])",
        ),
    ],
)
def test_every_kind_of_prior_is_widened_up_to_what_is_physical(names, prior):
    problem = load_problem("kappa", {f"parameters.{names}": prior})
    (key,) = set(problem.priors) - {"kV", "kF"}
    for factor, high in (0.5, 0.2), (2, 0.8), (10, 1):
        for ends in widened(problem, key, factor).ranges:
            assert ends == pytest.approx((0, high))


def test_a_fit_with_tenfold_priors_loses_4_61(st_file):
    wide = fit("st", **{f"parameters.{name}": "flat(-10, 10)" for name in "ST"})
    found = ewfit.compare([st_file, wide], widths=[])
    assert found.models[1].ln_bayes_factor.value == pytest.approx(-4.61, abs=0.012)


def test_the_cross_checks_agree_or_say_why_not(three):
    for model, expected in zip(three.models[1:], (LN_B_ST, LN_B_STU), strict=True):
        checks = model.cross_checks
        assert checks["laplace"].value == pytest.approx(model.ln_evidence.value, abs=0.01)
        assert checks["savage_dickey"].value == pytest.approx(expected, abs=0.025)
        assert checks["laplace"].reliable and checks["savage_dickey"].reliable
        assert not checks["prior_monte_carlo"].reliable


def test_the_larger_model_as_the_reference(sm_file, stu_file):
    sm = ewfit.compare([stu_file, sm_file], widths=[10], cross_checks=True).models[1]
    assert sm.cross_checks["savage_dickey"].value == pytest.approx(-LN_B_STU, abs=0.025)
    assert_close(sm.prior_width[0].ln_bayes_factor, 3 * math.log(10) - LN_B_STU)


def test_the_criteria_count_the_parameters():
    """With flat priors and a Gaussian posterior, DIC = chi2 + 2k and IC = chi2 + 3k."""
    fits = [
        fit(name, **{"theory.errors": "none", "sampler.draws": 20_000}) for name in ("sm", "stu")
    ]
    sm, stu = ewfit.compare(fits, widths=[]).models
    for model, k in (sm, 5), (stu, 8):
        assert model.dic == pytest.approx(model.chi2_min + 2 * k, abs=0.25)
        assert model.ic == pytest.approx(model.chi2_min + 3 * k, abs=0.5)
    means = fits[1].points(list("STU")).mean(axis=0)
    wald = means @ np.linalg.solve(np.cov(fits[1].points(list("STU")).T), means)
    assert stu.delta_chi2 == pytest.approx(-wald, abs=0.06)
    assert (stu.delta_dic, stu.delta_ic) == (stu.dic - sm.dic, stu.ic - sm.ic)


@pytest.mark.parametrize(
    ("flags", "by_map", "by_cost"),
    [
        ("", "sm", "sm"),
        ("--prior-odds 250", "sm", "sm"),
        ("--prior-odds 350", "st", "st"),
        ("--cost-01 350", "sm", "st"),
        ("--cost-10 350", "sm", "sm"),
        ("--prior-odds 350 --cost-10 2", "st", "sm"),
    ],
)
def test_decisions_turn_where_the_odds_and_costs_outweigh_300(
    run_cli, sm_file, st_file, flags, by_map, by_cost
):
    files = {"sm": str(sm_file), "st": str(st_file)}
    found = run_cli("compare", sm_file, st_file, "--widths", 1, "--json", *flags.split()).json()
    sm, st = found["models"]
    assert [sm["file"], st["file"]] == list(files.values())
    assert st["decision"]["map"] == found["most_probable"] == files[by_map]
    assert st["decision"]["minimum_cost"] == files[by_cost]
    odds = st["prior_odds"] * math.exp(LN_B_ST)
    assert st["probability"] == pytest.approx(odds / (1 + odds), rel=0.02)


def test_a_decision_within_the_error_is_marked(three, sm_file, st_file):
    odds = math.exp(-three.models[1].ln_bayes_factor.value)
    found = ewfit.compare([sm_file, st_file], prior_odds=odds, widths=[])
    assert found.models[1].decision.is_marginal and not three.models[1].decision.is_marginal


def test_the_tables(run_cli, sm_file, st_file, stu_file):
    words = "compare", sm_file, st_file, stu_file, "--widths", 10, "--prior-odds", "1,1e4"
    outcome = run_cli(*words)
    assert outcome.status == 0
    for text in ("-5.70", "-7.90", "-10.3", "decisive, for sm", "U = flat(-1, 1)", "all is stu"):
        assert text in outcome.stdout
    assert r"$\ln B$" in run_cli(*words, "--latex").stdout


def test_an_input_as_prior_or_as_measurement(three):
    def with_prior(config):
        problem = load_problem(config, SHORT)
        (mt,) = problem.data.matching("mt")
        problem = problem.without("mt").with_prior("mt", ewfit.Gaussian(mt.value, mt.error))
        return ewfit.run(problem, threads=1)

    moved, original = ewfit.compare(list(map(with_prior, ("sm", "st"))), widths=[]), three.models[1]
    assert_close(moved.models[1].ln_bayes_factor, original.ln_bayes_factor.value)
    # The flat prior that went with the measurement was 150 GeV wide.
    assert_close(moved.models[1].ln_evidence, original.ln_evidence.value + math.log(150))
    with pytest.raises(ewfit.InputError, match="give mt the same way in both"):
        ewfit.compare([with_prior("sm"), original.file])


def test_other_settings_of_the_theory_are_shown(sm_file):
    other = fit("sm", **{"theory.R_l": "averaged", "parameters.theory_mW": 0})
    with pytest.warns(ewfit.EwfitWarning, match="differ in theory_mW"):
        found = ewfit.compare([sm_file, other])
    assert found.models[1].priors == {"R_l": "averaged", "theory_mW": "0"}


@pytest.mark.parametrize(
    ("edit", "difference"),
    [
        ("measurements.mW=80.4335 +- 0.0094", "80.4335"),
        ("data.exclude=AFB_b", "AFB_b is removed"),
    ],
)
def test_different_data_are_refused(run_cli, short_fit, sm_file, st_file, edit, difference):
    outcome = run_cli("compare", sm_file, st_file, short_fit("st", edit))
    assert outcome.status == 2 and difference in outcome.stderr and not outcome.stdout


def test_an_unconverged_result_is_marked(run_cli, unconverged_file, st_file):
    words = "compare", unconverged_file, st_file, "--widths", 1
    outcome = run_cli(*words)
    assert outcome.status == 3
    assert "has not converged" in outcome.stderr and "Not to be trusted" in outcome.stdout
    found = run_cli(*words, "--json").json()
    assert [found["converged"], *(m["converged"] for m in found["models"])] == [False, False, True]


def test_an_unfinished_result_is_refused(run_cli, sm_file, tmp_path):
    def interrupt(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ewfit.run("st", tmp_path / "st.h5", progress=interrupt)
    for path in (tmp_path / "st.h5", unfinished_folder(tmp_path / "st.h5")):
        outcome = run_cli("compare", sm_file, path)
        assert outcome.status == 2 and "has not finished" in outcome.stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--prior-odds 0", "positive"),
        ("--prior-odds 1,2", "2 prior odds for 2 models"),
        ("--cost-01 nan", "cost_01"),
        ("--widths 0", "factors on a prior"),
    ],
)
def test_bad_flags(run_cli, sm_file, st_file, flags, cause):
    outcome = run_cli("compare", sm_file, st_file, *flags.split())
    assert outcome.status == 2 and cause in outcome.stderr


def test_one_result_is_too_few(run_cli, sm_file):
    outcome = run_cli("compare", sm_file)
    assert outcome.status == 2 and "two or more" in outcome.stderr


@pytest.mark.slow
@pytest.mark.parametrize("config", ["sm", "stu"])
def test_the_quoted_error_matches_the_scatter_of_20_seeds(config):
    problem = load_problem(config)
    runs = [ewfit.run(problem.replace(seed=k), threads=1).summary.ln_evidence for k in range(20)]
    values, errors = np.array([(each.value, each.error) for each in runs]).T
    assert errors.max() < 0.01
    assert 0.001 < stats.chi2.cdf((((values - values.mean()) / errors) ** 2).sum(), 19) < 0.999


@pytest.mark.slow
@pytest.mark.parametrize(("config", "factor"), [("zbb", 10), ("two_doublets", 0.2)])
def test_a_point_of_the_width_curve_is_the_fit_with_that_prior(sm_file, config, factor):
    """Ten times as wide, Zbb has four modes, of which the fit's own draws know two."""
    result = fit(config)
    (point,) = ewfit.compare([sm_file, result], widths=[factor]).models[1].prior_width
    refit = fit(config, **{f"parameters.{name}": text for name, text in point.priors.items()})
    expected = ewfit.compare([sm_file, refit], widths=[]).models[1].ln_bayes_factor
    assert_close(point.ln_bayes_factor, expected.value)


def test_an_input_that_only_one_model_fixes_is_compared_only_on_request(
    run_cli, short_fit, sm_file
):
    words = "compare", sm_file, short_fit("sm", "parameters.mt=172.6")
    refused = run_cli(*words)
    assert (refused.status, refused.stdout) == (2, "")
    assert "'mt = flat(100, 250)'" in refused.stderr and "--test-inputs" in refused.stderr
    found = run_cli(*words, "--test-inputs", "--json").json()
    mt = ewfit.Result.open(sm_file).summary.quantities["mt"]
    savage_dickey = stats.norm.logpdf(172.6, mt.mean, mt.sd) + math.log(150)
    assert found["models"][1]["ln_bayes_factor"]["value"] == pytest.approx(savage_dickey, abs=0.03)
    assert "ln B weighs that difference too" in found["warnings"][0]


def test_one_prior_can_be_widened_alone(run_cli, sm_file, st_file):
    words = "compare", sm_file, st_file, "--widths", 10, "--vary"
    (point,) = run_cli(*words, "T", "--json").json()["models"][1]["prior_width"]
    assert point["priors"] == {"T": "flat(-10, 10)"}
    assert point["ln_bayes_factor"]["value"] == pytest.approx(LN_B_ST - math.log(10), abs=0.08)
    assert run_cli(*words, "mt").status == 2


def test_the_table_of_widths_shows_the_priors_that_were_used(run_cli, short_fit, sm_file):
    priors = "parameters.m2=flat(150, 2000)", "parameters.sin_theta=flat(0, 1)"
    words = "compare", sm_file, short_fit("sm", "fit.model=singlet", *priors), "--widths", 2
    (row,) = csv.DictReader(io.StringIO(run_cli(*words, "--table", "prior_width", "--csv").stdout))
    assert re.fullmatch(r"m2 = flat\(150, \d+\) †; sin_theta = flat\(0, 1\) †", row["Priors"])
