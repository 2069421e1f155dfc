import io
import re
from pathlib import Path

import pandas as pd
import pytest

from ewfit.report.typesetting.cells import WithError


def test_the_readmes_fit_from_any_folder(run_process, run_cli):
    outcome = run_process("configs/sm.cfg", "--json")
    found = outcome.json()
    assert (outcome.status, found["converged"]) == (0, True)
    # An independent calculation on the same data.
    assert found["quantities"]["mW"]["mean"] == pytest.approx(80.3580, abs=0.0003)
    assert found["quantities"]["mW"]["sd"] == pytest.approx(0.0048, abs=0.0002)
    assert "results/sm.h5" in outcome.stderr
    assert run_cli("summary", "results/sm.h5", "--json").json() == found


def test_the_summary_shows_the_numbers_of_the_json_within_80_columns(run_cli, stu_file):
    found, printed = run_cli("summary", stu_file, "--json").json(), run_cli("summary", stu_file)
    # A measured quantity has the digits of its measurement.
    for name, place in (("mt", -2), ("mW", -4), ("S", None), ("AFB_b", None)):
        quantity = found["quantities"][name]
        estimate = str(WithError(quantity["mean"], quantity["sd"], place=place))
        assert re.search(rf"^{name} .*{estimate}$", printed.stdout, re.MULTILINE)
    assert f"chi2_min = {found['chi2_min']:.2f} for {found['dof']} degrees" in printed.stdout
    assert f"{found['correlation']['S']['T']:.2f}" in printed.stdout
    assert "intervals" in printed.stderr
    everything = run_cli("summary", stu_file, "--table", "all").stdout
    assert max(map(len, everything.splitlines())) <= 80
    for heading in ("Median", "MAP", "Central 95 %", "Highest density 68 %", "R-hat", "theory_mW"):
        assert heading in everything


def test_csv_is_one_table_that_pandas_reads(run_cli, stu_file):
    found = run_cli("summary", stu_file, "--json").json()["quantities"]["mW"]

    def row(*flags):
        printed = run_cli("summary", stu_file, "--csv", *flags).stdout
        return pd.read_csv(io.StringIO(printed), index_col=0).loc["mW"]

    assert row()["Posterior"] == pytest.approx(found["mean"], rel=1e-11)
    assert row()["Posterior error"] == pytest.approx(found["sd"], rel=1e-11)
    high = row("--table", "intervals")["Central 95 % high"]
    assert high == pytest.approx(found["central95"][1], rel=1e-11)


@pytest.mark.parametrize("flags", [[], ["--csv"], ["--latex"], ["--table", "intervals"]])
def test_an_unconverged_result_is_marked_wherever_it_is_shown(run_cli, unconverged_file, flags):
    outcome = run_cli("summary", unconverged_file, *flags)
    assert outcome.status == 3
    assert "NOT CONVERGED" in outcome.stdout
    assert "warning: " in outcome.stderr


def test_a_posterior_on_a_bound_shows_a_limit(run_cli, short_fit):
    result = short_fit("st", "parameters.T=flat(0, 1)", "parameters.S=-0.1")
    limit = run_cli("summary", result, "--json").json()["quantities"]["T"]["limit95"]
    shown = re.search(r"^T .*< (\S+)$", run_cli("summary", result).stdout, re.MULTILINE)
    assert float(shown[1]) == pytest.approx(limit["value"], rel=0.05)


def test_modes_are_listed_with_their_weights(run_cli, short_fit):
    printed = run_cli("summary", short_fit("zbb")).stdout
    weights = re.search(r"^Weight +(\S+) +(\S+)$", printed, re.MULTILINE).groups()
    assert [float(weight) for weight in weights] == pytest.approx([0.5, 0.5], abs=0.05)


def test_flags_may_come_before_the_config(run_cli):
    flags = ["-o", "my fits/a.h5", "--set", "sampler.draws=1000", "--threads", "1"]
    assert run_cli(*flags, "--set", "sampler.seed=5", "sm.cfg", "--json").json()["seed"] == 5
    assert Path("my fits/a.h5").is_file()
