"""Ctrl-C at a callback from compiled code."""

import signal
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pytest

from ewfit.compiled.pipeline import Pipeline
from ewfit.compiled.records import Rows, python_stage


class Point(NamedTuple):
    x: float


def evaluate(function, x):
    pipeline = Pipeline([python_stage(function, (Rows(Point, 2),), Rows(None, 3))], 4)
    return pipeline.evaluate([2], np.array([x], float), [3])[0]


@pytest.fixture
def ctrl_c():
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda *_: signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, previous)


def test_a_plugins_bare_except_does_not_swallow_it(ctrl_c):
    def careless(p):
        with suppress(BaseException):
            ctrl_c()
        return p.x

    with pytest.raises(KeyboardInterrupt):
        evaluate(careless, [1, 2])
    assert evaluate(lambda p: 2 * p.x, [1, 2]).tolist() == [2, 4]


def test_it_is_not_lost_on_the_way_into_a_callback(ctrl_c, monkeypatch):
    """That is before the callback's own `try`, where ctypes prints an exception and goes on."""
    as_array = np.ctypeslib.as_array
    monkeypatch.setattr(np.ctypeslib, "as_array", lambda memory: ctrl_c() or as_array(memory))
    with pytest.raises(KeyboardInterrupt):
        evaluate(lambda p: p.x, [1, 2])
