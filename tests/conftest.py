"""Fixtures for running ewfit as a user does, and short fits that many tests share."""

import contextlib
import gc
import hashlib
import io
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from filelock import FileLock

from ewfit.cli.main import main

ROOT = Path(__file__).parents[1]


class Outcome(NamedTuple):
    status: int
    stdout: str
    stderr: str

    def json(self):
        """Standard output as one strict JSON document."""
        assert self.status in (0, 3), self.stderr
        return json.loads(self.stdout, parse_constant=lambda word: pytest.fail(f"{word} in JSON"))


def run_in_process(*words):
    stdout, stderr = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
        status = main([str(word) for word in words])
    return Outcome(status, stdout.getvalue(), stderr.getvalue())


def pytest_configure(config):
    """Keeps the run out of the user's home. Its workers and subprocesses inherit the settings.

    Code is compiled afresh for each run, unless NUMBA_CACHE_DIR names a folder to keep it in.
    """
    gc.set_threshold(100_000, 50, 100)  # as the command does: Numba makes millions of objects
    if hasattr(config, "workerinput"):
        return
    folder = tempfile.TemporaryDirectory(prefix="ewfit-tests-")
    config.add_cleanup(folder.cleanup)
    for name in (
        "XDG_CACHE_HOME",
        "XDG_CONFIG_HOME",
        "MPLCONFIGDIR",
        "HYPOTHESIS_STORAGE_DIRECTORY",
    ):
        os.environ[name] = folder.name
    os.environ.setdefault("NUMBA_CACHE_DIR", folder.name)
    if config.getoption("numprocesses", None):  # the workers take up the cores
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_collection_finish():
    gc.freeze()  # the imported modules and the tests need not be searched for garbage again


@pytest.fixture(scope="session", autouse=True)
def own_record_of_plugins(tmp_path_factory):
    """The tests neither read nor add to the user's record of fitted plug-ins."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EWFIT_STATE_DIR", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture
def run_cli(tmp_path, monkeypatch):
    """Runs a command line in this process, in `tmp_path`, on a terminal of 80 columns."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    return run_in_process


@pytest.fixture
def start_process(tmp_path):
    """Starts ``python -m ewfit`` in `tmp_path`. Whatever still runs after the test is killed."""
    with contextlib.ExitStack() as stack:

        def start(*words, env=None, **options):
            defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": tmp_path}
            process = subprocess.Popen(
                [sys.executable, "-m", "ewfit", *map(str, words)],
                env={**os.environ, "PYTHONPATH": str(ROOT), **(env or {})},
                encoding="utf-8",
                **defaults | options,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


@pytest.fixture
def run_process(start_process):
    """Runs a command line to its end in a process of its own."""

    def run(*words, **options):
        process = start_process(*words, **options)
        stdout, stderr = process.communicate(timeout=600)
        return Outcome(process.returncode, stdout, stderr)

    return run


@pytest.fixture(scope="session")
def short_fit(tmp_path_factory):
    """Gives the file of a seeded fit of 4 x 5,000 draws, made once. Tests must not change it.

    Call it with a shipped config's name, then any ``section.key=value``.
    """
    folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        folder = folder.parent  # the run's own, which its workers share

    def result_file(config, *overrides):
        key = hashlib.sha256(repr((config, overrides)).encode()).hexdigest()[:12]
        path = folder / f"fit-{key}" / f"{config}.h5"
        with FileLock(folder / f"fit-{key}.lock"):
            if not path.exists():
                settings = ("sampler.draws=5000", "sampler.seed=1", *overrides)
                flags = [word for setting in settings for word in ("--set", setting)]
                outcome = run_in_process(ROOT / "configs" / f"{config}.cfg", "-o", path, *flags)
                assert outcome.status in (0, 3), outcome.stderr
        return path

    return result_file


@pytest.fixture(scope="session")
def sm_file(short_fit):
    return short_fit("sm")


@pytest.fixture(scope="session")
def stu_file(short_fit):
    return short_fit("stu")


@pytest.fixture(scope="session")
def unconverged_file(short_fit):
    return short_fit("sm", "sampler.draws=50")
