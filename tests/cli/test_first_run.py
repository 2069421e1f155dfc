"""What a first run compiles beside itself, and what it shows meanwhile."""

import importlib
import io
import sys
from contextlib import contextmanager

import ewfit
from ewfit import activity
from ewfit.cli.first_run import KERNELS, MODULE
from ewfit.cli.messages import progress_bar
from ewfit.inputs.config.editable import load_problem
from ewfit.stats.proposal.mixture import run_mixture
from ewfit.stats.samplers.auto import advance_auto


def test_the_second_process_compiles_what_a_fit_calls_and_each_part_is_announced(monkeypatch):
    announced = []

    @contextmanager
    def display(description):
        announced.append(description)
        yield lambda share: None

    monkeypatch.setattr(activity, "displays", [display])
    assert ewfit.run(load_problem("configs/sm.cfg", ["sampler.draws=500"])).summary
    importlib.import_module(MODULE).precompile()
    kernels = (run_mixture, advance_auto)
    assert tuple(each.function.__name__ for each in kernels) == KERNELS
    assert [len(each.compiled.signatures) for each in kernels] == [1, 1]
    assert {"Checking the fit", "Summarising"} <= set(announced)


def test_an_activity_has_a_line_below_the_bar(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    with progress_bar("Sampling"), activity.activity("Compiling [this]") as report:
        report(0.5)
    assert "Compiling [this]" in terminal.getvalue()
    assert not activity.displays
