"""Measurements that no point of the prior comes near."""

import pytest

SHORT = "[sampler]\ndraws = 1000\nseed = 1\n"


def fit(run_cli, tmp_path, line, *flags):
    (tmp_path / "slip.cfg").write_text(f"[fit]\ninclude = sm.cfg\n[measurements]\n{line}\n{SHORT}")
    return run_cli("slip.cfg", *flags)


@pytest.mark.parametrize(
    "line",
    ["mW = 90 +- 1e-6 +- 0.1 (flat)", "mW = 8.036 +- 0.008", "R_b = 0.0216 +- 0.0007"],
)
def test_a_hopeless_line_is_named_before_sampling(run_cli, tmp_path, line):
    outcome = fit(run_cli, tmp_path, line)
    assert outcome.status == 2
    assert f"slip.cfg:4: no point of the prior fits the data: {line.split()[0]} =" in outcome.stderr
    assert not list(tmp_path.rglob("*.h5"))


def test_a_large_tension_is_fitted_and_named(run_cli, tmp_path):
    outcome = fit(run_cli, tmp_path, "R_b = 0.2 +- 0.0007", "--json")
    assert outcome.status == 0
    assert "the model does not fit the data: R_b = 0.2" in outcome.json()["warnings"][0]
