"""What makes a fit fail, what only marks it, and that both reach every output."""

import dataclasses
import math

import pytest
from pytest import approx

import ewfit
from ewfit.fit.run import run_unchecked
from ewfit.fit.summary import best_fit
from ewfit.fit.summary.marks import marks_of
from ewfit.inputs.config.editable import load_problem
from ewfit.stats.proposal import search

SHORT = ("--set", "sampler.draws=2000", "--set", "sampler.seed=1")
SIGNS = """
from ewfit import Parameter, Shifts
parameters = [Parameter(name) for name in "abcdefgh"]
def shifts(p, sm):
    return Shifts()
def distance(p, sm):
    total = 0.0
    for x in p:
        total += (x * x - 1) ** 2
    return total**0.5
observables = [distance]
"""


def test_a_refit_that_only_the_higgs_tables_cut_is_not_to_be_trusted():
    settings = ["data.add=higgs_atlas_run2_139fb", "sampler.draws=2000", "sampler.seed=1"]
    summary = run_unchecked(load_problem("blind_higgs.cfg", settings)).summary
    assert not summary.converged
    assert any("posterior of mH is cut off" in each for each in summary.warnings)


def test_a_limit_and_a_window_are_shown_as_written(run_cli, sm_file):
    rows = ["measurements.mW.window=80.355 +- 0.05 (flat)", "measurements.Gamma_W.cap=< 3 @ 95% CL"]
    printed = run_cli("configs/sm.cfg", "--set", rows[0], "--set", rows[1], *SHORT).stdout
    assert "80.355 ± 0.05 (flat)" in printed and "< 3 @ 95% CL" in printed
    # The limit is a term of chi2, and the window is not.
    assert f"for {ewfit.Result.open(sm_file).summary.dof + 1} degrees" in printed


def test_a_fault_of_the_search_reaches_every_output(run_cli, monkeypatch):
    monkeypatch.setattr(search, "FEWEST_FINISHED", 10**6)
    assert run_cli("configs/sm.cfg", *SHORT).status == 3
    summary = run_cli("summary", "results/sm.h5", "--json").json()
    assert not summary["converged"] and not summary["ln_evidence"]["reliable"]
    assert "search for modes" in summary["warnings"][0]
    assert "search for modes" in run_cli("summary", "results/sm.h5", "--latex").stdout


def test_a_minimum_that_was_not_reached_is_a_fault(run_cli, monkeypatch):
    def one_step_from_afar(posterior, starts):
        bounds = posterior.density.lower, posterior.density.upper
        return best_fit.maximise(lambda x, _: -posterior.chi2(x) / 2, starts * 1.0001, *bounds, 1)

    monkeypatch.setattr(best_fit, "minimise_chi2", one_step_from_afar)
    monkeypatch.setattr(best_fit, "MOST_CLIMBS", 1)
    outcome = run_cli("configs/sm.cfg", *SHORT, "--json")
    assert outcome.status == 3
    assert "chi2 was still falling" in outcome.json()["warnings"][0]


def test_the_summary_says_how_small_a_basin_is_found(run_cli, sm_file):
    found = run_cli("summary", sm_file, "--json").json()["search"]
    assert (1 - found["smallest_basin"]) ** found["finished"] == approx(0.05)
    assert f"over {100 * found['smallest_basin']:.2g} %" in run_cli("summary", sm_file).stdout


def test_what_rests_on_a_formula_outside_its_range_is_marked(run_cli, short_fit, sm_file):
    path = short_fit("st", "data.exclude=mt")
    result = ewfit.Result.open(path)
    marks = marks_of(result)
    assert max(marks.outside_range.values()) > 0.1
    marked = {name for name, each in result.summary.quantities.items() if each.extrapolated}
    assert marked == marks.extrapolated >= {"mt", "S", "T", "Gamma_Z"}
    assert "mZ" not in marked
    for table in ("posterior", "intervals", "points", "priors"):
        assert "‡" in run_cli("summary", path, "--table", table).stdout
    assert "‡" not in run_cli("summary", sm_file).stdout


@pytest.mark.slow
def test_all_256_modes_count_in_the_evidence(tmp_path):
    (tmp_path / "signs.py").write_text(SIGNS)
    priors = "".join(f"{name} = flat(-2, 2)\n" for name in "abcdefgh")
    text = f"[fit]\nmodel = signs.py\n[parameters]\n{priors}[theory]\nerrors = none\n"
    text += "[measurements]\ndistance = 0 +- 0.05\n[sampler]\nseed = 1\ndraws = 5000\n"
    summary = ewfit.run(ewfit.Config.from_text(text, folder=tmp_path)).summary
    # Each axis has two peaks of width 0.025 in a range of 4; their skew adds 3/8 of 0.05 squared.
    norm = math.sqrt(2 * math.pi) * 0.05
    exact = 8 * math.log(norm / 4 * (1 + 3 / 8 * 0.05**2)) - math.log(norm)
    assert summary.converged and len(summary.modes) == 256
    assert summary.ln_evidence.value == approx(exact, abs=4 * summary.ln_evidence.error)


def test_many_modes_are_counted_in_a_note(sm_file):
    summary = ewfit.Result.open(sm_file).summary
    modes = (dataclasses.replace(summary.modes[0], weight=0.05),) * 20
    printed = repr(dataclasses.replace(summary, modes=modes))
    assert "Mode 8" in printed and "Mode 9" not in printed
    assert "The other 12 modes weigh 0.60 together" in printed
