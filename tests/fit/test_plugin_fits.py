"""The tutorial on writing a scenario, and plug-ins in fits."""

import math
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from ewfit.analyses.predict import predict
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.run import run
from ewfit.inputs.config.editable import load_problem

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
TUTORIAL = (ROOT / "docs/writing-a-scenario.md").read_text(encoding="utf-8")
SHORT = ["sampler.seed=1", "sampler.draws=3000"]
FLAGS = [word for setting in SHORT for word in ("--set", setting)]


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", TUTORIAL, re.DOTALL)


def test_the_tutorial_shows_the_examples():
    assert blocks("python")[0] == (EXAMPLES / "triplet_plugin.py").read_text()
    assert blocks("ini")[0] == (EXAMPLES / "triplet_plugin.cfg").read_text()
    _, _, additions = blocks("python")[1].partition("\n\n\n")
    assert (EXAMPLES / "inert_doublet.py").read_text().endswith("\n" + additions)
    assert len(blocks("python")[0].splitlines()) <= 10


def test_the_ten_lines_give_the_shipped_triplet(run_cli, run_process, tmp_path):
    for suffix in ("py", "cfg"):
        shutil.copy(EXAMPLES / f"triplet_plugin.{suffix}", tmp_path)
    point = run_cli("predict", "--model", "triplet_plugin.py", "x=3", "--json").json()
    assert point["observables"] == approx(predict({"v_real": 3}, "triplet").observables)
    x = run_process("triplet_plugin.cfg", *FLAGS, "--json").json()["quantities"]["x"]
    shipped = run(load_problem("triplet.cfg", SHORT)).draws("v_real")
    assert (x["mean"], x["sd"]) == approx((shipped.mean(), shipped.std()), rel=0.05)

    (tmp_path / "triplet_plugin.py").write_text("open('has_run', 'w')\n")
    assert run_cli("summary", "results/triplet_plugin.h5").status == 0
    refit = run_cli("indirect", "results/triplet_plugin.h5")
    assert (refit.status, "has changed since the fit" in refit.stderr) == (2, True)
    assert not (tmp_path / "has_run").exists()


def test_the_inert_doublet():
    problem = load_problem(
        EXAMPLES / "inert_doublet.cfg", [*SHORT, "measurements.splitting=10 +- 0.5"]
    )
    posterior = Posterior(problem)
    assert posterior.density.pipeline.is_compiled
    # Each of three masses with the same prior is the lightest one time in three.
    assert posterior.log_prior_norm == approx(-math.log(3), abs=0.01)

    result = run(problem)
    m_S, m_A, m_C, splitting = result.points(["m_S", "m_A", "m_C", "splitting"]).T
    assert (m_S <= np.minimum(m_A, m_C)).all()
    assert splitting == approx(m_C - m_A, abs=1e-3)
    assert (splitting.mean(), splitting.std()) == approx((10, 0.5), abs=0.1)
    assert result.quantity("mW_shift").unit == "MeV"

    found = predict({"m_S": 200, "m_A": 600, "m_C": 400}, EXAMPLES / "inert_doublet.py")
    assert found.observables["mW_shift"] == approx(-0.65474 * 445.3, rel=2e-3)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("def shifts(p, sm):\n    return Shifts(T=math.log(p.x))", "ValueError"),
        ("def shifts(p, sm):\n    return Shifts(T=TABLE[int(p.x < 0) * 5])", "IndexError"),
        ("def shifts(p, sm):\n    return Shifts(T=p.x if p.x > 0 else p.y)", "unknown parameter"),
        (
            "def ratio(p, sm):\n    return math.sqrt(p.x)\nobservables = [ratio]\n"
            "def shifts(p, sm): return Shifts(T=p.x)",
            "ValueError",
        ),
    ],
)
def test_a_mistake_that_shows_only_in_sampling(run_cli, tmp_path, body, cause):
    (tmp_path / "model.py").write_text(
        "import math, numpy\nfrom ewfit import Parameter, Shifts\nTABLE = numpy.zeros(2)\n"
        f"parameters = [Parameter('x', default=0.5)]\n{body}\n"
    )
    stored = "[output]\nobservables = ratio\n" if "ratio" in body else ""
    (tmp_path / "fit.cfg").write_text(
        f"[fit]\ninclude = sm.cfg\nmodel = model.py\n[parameters]\nx = flat(-1, 1)\n{stored}"
    )
    outcome = run_cli("fit.cfg", *FLAGS)
    assert outcome.status == 2
    assert re.search(rf"error: .*model.py:6: {cause}.*\(at x = -", outcome.stderr)


def test_a_negative_power_of_an_integer_is_fitted(tmp_path):
    (tmp_path / "model.py").write_text(
        "from ewfit import Parameter, Shifts\nLAMBDA = 1000\nparameters = [Parameter('c')]\n"
        "def shifts(p, sm): return Shifts(T=-p.c * sm.v**2 * LAMBDA**-2 / (2 * sm.alpha))\n"
    )
    (tmp_path / "fit.cfg").write_text(
        "[fit]\ninclude = sm.cfg\nmodel = model.py\n[parameters]\nc = flat(-1, 1)\n"
    )
    c = run(load_problem(tmp_path / "fit.cfg", SHORT)).draws("c")
    # The same model written with floats gives these, which are rounded to 0.001.
    assert (c.mean(), c.std()) == approx((-0.004, 0.005), abs=5e-4)
