import math
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from scipy import special

import ewfit
from ewfit.compiled.formula import exp, log, log1p, sqrt
from ewfit.compiled.pipeline import Pipeline
from ewfit.compiled.records import Rows, python_stage, user_stage
from ewfit.compiled.table import LOG_LIKELIHOOD
from ewfit.compiled.user_code import NotCompilable


class Argument(NamedTuple):
    x: float


class Values(NamedTuple):
    log: float = 0.0
    log1p: float = 0.0
    exp: float = 0.0
    sqrt: float = 7.0


ARGUMENT, VALUES = Rows(Argument, 2), Rows(Values, 3)


def run(make_stage, function, x, rows=range(VALUES.first, VALUES.end)):
    pipeline = Pipeline([make_stage(function, (ARGUMENT,), VALUES)], VALUES.end)
    return pipeline.evaluate([ARGUMENT.first], np.array([x], float), list(rows))


def elementary_functions(p):
    return Values(log(p.x), log1p(p.x), exp(p.x), sqrt(p.x))


@pytest.mark.parametrize("make_stage", [user_stage, python_stage])
def test_elementary_functions_agree_with_numpy_everywhere(make_stage):
    rng = np.random.default_rng(1)
    sizes = 10 ** rng.uniform(-320, 308, 2000)
    edges = [0, 1, -1, np.inf, -np.inf, np.nan, 5e-324, 709.7, 710, -745, -800]
    x = np.hstack([sizes, -sizes, rng.uniform(-700, 700, 2000), rng.uniform(0.5, 2, 2000), edges])
    with np.errstate(all="ignore"):
        expected = [np.log(x), np.log1p(x), np.exp(x), np.sqrt(x)]
    np.testing.assert_allclose(
        run(make_stage, elementary_functions, x), expected, rtol=1e-15, atol=1e-323
    )


def doubled(x):
    return 2 * x


def test_omitted_fields_helpers_and_integers_compile():
    values = run(user_stage, lambda p: Values(exp=doubled(p.x), log=1), [4])
    assert values[:, 0].tolist() == [1, 0, 8, 7]


def test_a_users_exception_marks_only_its_own_point():
    def picky(p):
        if p.x < 0:
            raise ValueError("negative")
        return Values(log=p.x)

    marks = run(user_stage, picky, [1, -1, 2], [LOG_LIKELIHOOD])[0]
    assert np.isnan(marks).tolist() == [False, True, False]
    with pytest.raises(ValueError, match="negative"):
        run(python_stage, picky, [1, -1, 2])


def test_a_function_that_calls_scipy_is_left_to_python():
    def with_scipy(p):
        return Values(log=special.gammaln(p.x))

    with pytest.raises(NotCompilable):
        run(user_stage, with_scipy, [5])
    assert run(python_stage, with_scipy, [5])[0, 0] == pytest.approx(math.log(24))


CALLER = """
from ewfit.compiled.pipeline import kernel
from ewfit.stats.callee import answer

@kernel
def call():
    return answer()
"""
CALLEE = "from ewfit.compiled.formula import formula\n\n@formula\ndef answer():\n    return {}\n"
PROGRAM = "from ewfit.stats.caller import call; print(call(), len(call.compiled.stats.cache_hits))"


def test_code_is_cached_until_a_function_that_it_calls_is_edited(tmp_path):
    package = shutil.copytree(Path(ewfit.__file__).parent, tmp_path / "ewfit")
    (package / "stats" / "caller.py").write_text(CALLER)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": str(tmp_path)}

    def answer_and_cache_hits(value):
        (package / "stats" / "callee.py").write_text(CALLEE.format(value))
        command = [sys.executable, "-B", "-c", PROGRAM]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    assert [answer_and_cache_hits(value) for value in (1, 1, 2)] == [
        ["1", "0"],
        ["1", "1"],
        ["2", "0"],
    ]
