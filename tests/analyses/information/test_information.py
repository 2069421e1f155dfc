"""Objective priors, information and prior sensitivity in the electroweak fit."""

import csv
import io
import math
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import ewfit
from ewfit.fit.density.objective_priors import information_of, resolve_priors
from ewfit.fit.density.posterior import Posterior
from ewfit.inputs.config.editable import load_problem
from ewfit.inputs.measurement import Measurement
from ewfit.stats.priors.joint import JointPrior

# The Higgs mass is all that is free, so a grid gives every answer.
ONLY_MH = ["theory.errors=none", "parameters.mZ=91.1875", "parameters.mt=172.6"]
ONLY_MH += ["parameters.alpha_s=0.1183", "parameters.dalpha_had5=0.0276"]
MASSES = np.geomspace(10, 1000, 4001)


pytestmark = pytest.mark.filterwarnings("ignore:.*has a Gaussian prior and is also measured")


def top_fit(prior, measurement="172 +- 2"):
    """A fit of the top mass to one measurement of it."""
    text = (
        f"[parameters]\nmt = {prior}\n[theory]\nerrors = none\n[measurements]\nmt = {measurement}"
    )
    return ewfit.run(ewfit.Config.from_text(f"{text}\n[sampler]\ndraws = 5000\nseed = 1"))


@pytest.mark.parametrize(
    "text",
    [
        "log_flat(100, 300)",
        "flat_power(100, 300, 3)",
        "flat_in(arctan, 100, 300)",
        "gaussian(170, 3, low=171)",
        "split_gaussian(170, 3, 1)",
        "gaussian_flat(168, 1, 3)",
        "maxent(100, 300, mean=150)",
        "tabulated([160, 172, 180], [1, 3, 0])",
    ],
)
def test_each_prior_gives_the_evidence_of_quadrature(text):
    result = top_fit(text)
    x = np.linspace(150, 200, 50001)
    joint = np.exp(result.problem.priors["mt"].log_density(x)) * stats.norm.pdf(x, 172, 2)
    evidence = result.summary.ln_evidence
    wanted = math.log(np.trapezoid(joint, x))
    assert evidence.value == pytest.approx(wanted, abs=4 * evidence.error + 1e-3)
    assert result.draws("mt").mean() == pytest.approx(np.average(x, weights=joint), abs=0.06)


def test_jeffreys_gives_the_same_posterior_in_mh_as_in_its_logarithm(short_fit):
    result = ewfit.Result.open(
        short_fit("blind_higgs", *ONLY_MH, "parameters.mH=jeffreys(10,1000)")
    )
    assert result.problem.priors["mH"] == ewfit.Jeffreys(10, 1000)
    posterior, data = Posterior(result.problem), result.problem.data
    errors = np.array([each.total_error for each in data])
    in_logarithm = ewfit.GaussianExperiment(
        lambda t: posterior.predict(np.exp(t)[:, None], posterior.measured),
        data.correlation * np.outer(errors, errors),
    )
    t = np.log(MASSES)
    prior = ewfit.objective_prior(in_logarithm, {"t": ewfit.Jeffreys(t[0], t[-1])})["t"]
    assert posterior.prior["mH"].cdf(MASSES) == pytest.approx(prior.cdf(t), abs=5e-4)
    weights = np.exp(prior.log_density(t) + posterior.density.parts(MASSES[:, None])[1])
    found = result.summary.quantities["mH"]
    assert found.mean == pytest.approx(np.average(MASSES, weights=weights), abs=0.04 * found.sd)
    wanted = math.log(np.trapezoid(weights, t))
    assert result.summary.ln_evidence.value == pytest.approx(wanted, abs=0.02)
    reference = resolve_priors(result.problem.with_prior("mH", "reference(10, 1000)"))["mH"]
    assert reference.cdf(MASSES) == pytest.approx(prior.cdf(t), abs=5e-4)


def test_objective_priors_are_flat_for_linear_parameters_and_ignore_the_measured_values():
    cleared = ["parameters.S=", "parameters.T=", "parameters.U=reference(-2, 2)"]
    problem = load_problem("stu.cfg", [*cleared, "parameters.S, T=jeffreys(-1, 1)"])
    prior = resolve_priors(problem)
    points = prior.sample(np.random.default_rng(1), 50)
    flat = JointPrior(load_problem("stu.cfg", ["parameters.U=flat(-2, 2)"]).priors)
    assert prior.log_density(points) == pytest.approx(flat.log_density(points), abs=0.003)
    moved = problem.replace(data=problem.data.with_values(problem.data.values * 1.01))
    assert resolve_priors(moved) == prior


def test_reference_prior_lies_where_the_measured_higgs_rates_are_predicted():
    problem = load_problem("ew_higgs.cfg", ["parameters.mH=reference(10, 1000)"])
    prior = resolve_priors(problem)["mH"]
    assert 100 < prior.low < 125 < prior.high < 150
    assert prior.cdf((prior.low + prior.high) / 2) == pytest.approx(0.5, abs=0.01)


def test_a_prior_that_does_not_exist_is_bad_input(run_cli):
    Path("my.cfg").write_text(
        "[parameters]\nmH = jeffreys(10, 1000)\n[measurements]\nmt = 172 +- 1"
    )
    outcome = run_cli("my.cfg")
    assert outcome.status == 2
    assert "no information on mH" in outcome.stderr


def test_information_of_a_measurement_with_an_error_on_its_error():
    student = ewfit.DistributionExperiment(lambda mu: stats.t(1 / (2 * 0.3**2), mu, 2))
    wanted = ewfit.fisher_matrix(student, {"mu": ewfit.Flat(-1, 1)}, [0]).item()
    assert information_of(Measurement("mt", 172, 2, 2, error_on_error=0.3)) == pytest.approx(wanted)


def test_information_of_a_gaussian_prior_and_one_measurement():
    found = ewfit.information(top_fit("gaussian(170, 4)"))
    assert found.fisher.item() == pytest.approx(1 / 4 + 1 / 16)
    assert found.shares == {
        "mt": {"mt": pytest.approx(0.8)},
        "prior of mt": {"mt": pytest.approx(0.2)},
    }
    wanted = (math.log(5) + (3.2 + 1.6**2) / 16 - 1) / 2
    assert found.kl.value == pytest.approx(wanted, abs=4 * found.kl.error)
    assert found.kl.error < 0.01
    assert found.parameters["mt"].kl == pytest.approx(wanted, abs=0.02)


def test_fisher_matrix_is_the_curvature_of_the_fits_own_kl_divergence(stu_file):
    result = ewfit.Result.open(stu_file)
    found, posterior = ewfit.information(result), Posterior(result.problem)
    best = np.array([each.best for each in found.parameters.values()])
    steps = (
        0.01 * np.random.default_rng(1).normal(size=(5, len(best))) / found.fisher.diagonal() ** 0.5
    )
    # For Gaussian data, twice the divergence is the chi2 of one point's predictions at the other's.
    differences = posterior.predict(best + steps, posterior.measured) - posterior.predict(
        best[None], posterior.measured
    )
    chi2 = (posterior.likelihood.residuals(differences) ** 2).sum(axis=0)
    chi2 += ((posterior.prior.residuals(best + steps) - posterior.prior.residuals(best)) ** 2).sum(
        1
    )
    assert np.einsum("si,ij,sj->s", steps, found.fisher, steps) == pytest.approx(chi2, rel=1e-3)
    for each in found.parameters.values():
        assert each.cramer_rao == pytest.approx(each.sd, rel=0.04)


def test_divergences_between_two_gaussian_posteriors():
    found = ewfit.divergences(top_fit("flat(100, 250)"), top_fit("flat(150, 200)", "173 +- 1.5"))
    kl, reverse_kl = math.log(2 / 1.5) + 3.25 / 8 - 0.5, math.log(1.5 / 2) + 5 / 4.5 - 0.5
    for each, wanted in (found.joint.kl, kl), (found.joint.reverse_kl, reverse_kl):
        assert each.value == pytest.approx(wanted, abs=4 * each.error)
        assert each.error < 0.01
    top = found.quantities["mt"]
    assert (top.shift, top.sd_ratio, top.kl) == pytest.approx((0.5, 0.75, kl), abs=0.03)
    assert top.jensen_shannon == pytest.approx(found.joint.jensen_shannon.value, abs=0.005)


def test_information_command(run_cli, sm_file, stu_file, unconverged_file):
    document = run_cli("information", sm_file, "--json").json()
    assert sum(shares["mt"] for shares in document["shares"].values()) == pytest.approx(1)
    assert document["shares"]["mH"]["mH"] > 0.999
    assert document["kl"]["value"] > sum(each["kl"] for each in document["parameters"].values())
    table = run_cli("information", sm_file, "--csv", "--table", "fisher").stdout
    row = next(row for row in csv.DictReader(io.StringIO(table)) if row["Parameter"] == "mt")
    assert float(row["mZ"]) == pytest.approx(document["fisher"]["mt"]["mZ"])
    assert run_cli("information", sm_file, "--latex").stdout.count(r"\begin{tabular}") == 2
    assert "other parameters fixed" in run_cli("information", sm_file, "--table", "shares").stdout

    same = run_cli("information", sm_file, sm_file, "--json").json()
    assert [each["value"] for each in same["joint"].values()] == pytest.approx([0, 0, 0], abs=1e-12)
    other = run_cli("information", sm_file, stu_file)
    assert other.status == 0 and "no joint divergence" in other.stdout
    assert run_cli("information", sm_file, unconverged_file).status == 3
    assert run_cli("information", unconverged_file).status == 3


def test_sensitivity_of_the_blind_higgs_mass_is_that_of_a_grid(run_cli, short_fit):
    file = short_fit("blind_higgs", *ONLY_MH)
    rows = run_cli("sensitivity", file, "mH", "--json").json()["priors"]
    kinds = [row["prior"].partition("(")[0] for row in rows]
    assert kinds == ["log_flat", "flat", "jeffreys", "reference", "maxent"]
    problem = ewfit.Result.open(file).problem
    assert "mH" not in problem.data.names
    for row in rows:
        log_prior, log_likelihood = Posterior(problem.with_prior("mH", row["prior"])).density.parts(
            MASSES[:, None]
        )
        weights = np.exp(log_prior + log_likelihood) * np.gradient(MASSES)
        assert row["mean"] == pytest.approx(
            np.average(MASSES, weights=weights), abs=0.04 * row["sd"]
        )
        assert row["ln_evidence"]["value"] == pytest.approx(math.log(weights.sum()), abs=0.02)
        gain = np.average(log_likelihood, weights=weights) - math.log(weights.sum())
        assert row["kl"] == pytest.approx(gain, abs=0.03)
        assert row["expected_kl"] <= rows[3]["expected_kl"] + 1e-3
    assert rows[1]["shifts"]["mH"] > 0.05
    own = run_cli(
        "sensitivity", file, "mH", "--prior", "flat(114, 200)", "--table", "all", "--latex"
    )
    assert own.stdout.count("flat(114, 200)") == 2


def test_sensitivity_keeps_a_gaussian_prior_on_an_input_as_a_measurement():
    found = ewfit.sensitivity(top_fit("gaussian(170, 4)"), "mt")
    assert [row.mean for row in found.priors] == pytest.approx([171.6] * 4, abs=0.08)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["mW"], "has no prior"),
        (["mh"], "did you mean 'mH'"),
        (["theory_mW"], "--prior"),
        (["mH", "--prior", "125"], "give a prior"),
        (["mH", "--prior", "flat(-5, 200)"], "unphysical"),
        (["mH", "--prior", "flat(5)"], "lacks high"),
    ],
)
def test_bad_sensitivity_requests(run_cli, sm_file, words, cause):
    outcome = run_cli("sensitivity", sm_file, *words)
    assert outcome.status == 2
    assert cause in outcome.stderr
