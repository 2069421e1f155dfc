"""What a cluster does to a run, done to real processes."""

import contextlib
import functools
import json
import random
import resource
import shutil
import signal
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

import ewfit

ROOT = Path(__file__).parents[2]
# About a second of sampling each.
THINNING = {"auto": 30, "random_walk": 15, "gibbs": 4, "tempered": 3}
DRAWS = 20_000
SLOW_PLUGIN = """
import time
from ewfit import Parameter, Shifts

parameters = [Parameter("T")]

def shifts(p, sm):
    time.monotonic()  # Numba cannot compile this
    return Shifts(T=p.T)
"""


def settings(method="auto", seed=3):
    thin = THINNING[method]
    return [f"sampler.{each}" for each in (f"{method=!s}", f"{thin=}", f"draws={DRAWS}")] + [
        f"sampler.seed={'' if seed is None else seed}"
    ]


def command(method="auto", seed=3, threads=1):
    flags = [f"--set={each}" for each in settings(method, seed)]
    return ["st.cfg", "-o", "fit.h5", "--json", f"--threads={threads}", *flags]


@functools.cache
def uninterrupted(method="auto", seed=3):
    config = ewfit.Config.load("st.cfg")
    for each in settings(method, seed):
        config.set(*each.split("="))
    return ewfit.run(config)


def assert_has_draws_of(path, expected):
    with h5py.File(path) as file:
        for name in expected.names:
            assert np.array_equal(file["posterior"][name], expected.draws(name)), name
            assert np.array_equal(file["warmup_posterior"][name], expected.burn_in(name)), name
        for name in expected.statistics:
            stored = file["sample_stats"][name.replace("log_likelihood", "total_log_likelihood")]
            assert np.array_equal(stored, expected.statistic(name)), name


def wait_for_checkpoint(process, folder, drawn=0):
    """Until the checkpoint has this many draws. Returns their number."""
    while process.poll() is None:
        with contextlib.suppress(FileNotFoundError):
            chains = json.loads((folder / "fit.h5.partial/checkpoint.json").read_text())
            if chains[0]["drawn"] >= drawn:
                return chains[0]["drawn"]
        time.sleep(0.002)
    pytest.fail(f"the run has ended: {process.communicate()}")


def allow_ctrl_c():
    """A shell starts its background jobs with SIGINT ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        pytest.param(signal.SIGKILL, -9, marks=pytest.mark.slow),
        (signal.SIGTERM, 143),
        pytest.param(signal.SIGINT, 130, marks=pytest.mark.slow),
    ],
)
def test_the_same_command_resumes_after_a_signal(start_process, run_cli, tmp_path, sent, status):
    expected = uninterrupted()
    process = start_process(*command(threads=2), preexec_fn=allow_ctrl_c)
    drawn = wait_for_checkpoint(process, tmp_path, drawn=1)
    process.send_signal(sent)
    stdout, stderr = process.communicate()
    assert (process.returncode, stdout) == (status, "")
    assert "Traceback" not in stderr
    assert ("the same command resumes" in stderr) == (sent != signal.SIGKILL)

    refused = run_cli("summary", "fit.h5")
    assert (refused.status, "has not finished" in refused.stderr) == (2, True)
    assert run_cli(*command(threads=1)).json()["resumed_from"] >= drawn
    assert_has_draws_of("fit.h5", expected)
    assert list(tmp_path.iterdir()) == [tmp_path / "fit.h5"]


@pytest.mark.slow
@pytest.mark.parametrize("case", range(20))
def test_sigkill_at_a_seeded_moment(start_process, run_cli, tmp_path, case):
    rng = random.Random(case)
    method, seed = list(THINNING)[case % 4], None if case % 7 == 6 else 3
    process = start_process(*command(method, seed, threads=rng.randint(1, 4)))
    # Within start-up, early or late in the sampling, or while the file is being finished.
    drawn = [None, 0, 1, 1, DRAWS][case % 5]
    if drawn is not None:
        drawn = wait_for_checkpoint(process, tmp_path, drawn)
    time.sleep(rng.uniform(0, 1.5 if drawn is None else 0.5))
    process.kill()
    process.communicate()

    if (tmp_path / "fit.h5").exists():
        found = run_cli("summary", "fit.h5", "--json").json()
    else:
        found = run_cli(*command(method, seed, threads=rng.randint(1, 4))).json()
        assert found["resumed_from"] >= (drawn or 0)
    assert_has_draws_of("fit.h5", uninterrupted(method, found["seed"]))


@pytest.mark.slow
def test_writes_that_start_to_fail(start_process, run_cli, tmp_path):
    process = start_process(*command())
    wait_for_checkpoint(process, tmp_path)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (10**6, 10**6))
    _, stderr = process.communicate()
    assert process.returncode == 2
    assert "error: cannot write fit.h5: File too large" in stderr
    assert "Traceback" not in stderr
    assert "Resuming" in run_cli(*command()).stderr
    assert_has_draws_of("fit.h5", uninterrupted())


def test_readers_and_a_second_run_leave_the_first_alone(start_process, run_cli, tmp_path, sm_file):
    shutil.copy(sm_file, "fit.h5")
    with h5py.File("fit.h5") as reader:
        process = start_process(*command())
        wait_for_checkpoint(process, tmp_path)
        process.send_signal(signal.SIGSTOP)
        second = run_cli(*command(), "--force")
        with pytest.raises(OSError, match="signature not found"):
            h5py.File("fit.h5.partial/draws")
        process.send_signal(signal.SIGCONT)
        process.communicate()
        assert reader["posterior/mW"][()].shape == (4, 5000)
    assert (second.status, process.returncode) == (2, 0)
    assert "another run is writing" in second.stderr
    assert_has_draws_of("fit.h5", uninterrupted())
    assert Path("fit.1.h5").read_bytes() == sm_file.read_bytes()


def test_an_absurd_number_of_draws_writes_nothing(run_cli, tmp_path):
    outcome = run_cli("sm.cfg", "--set", "sampler.draws=1e15")
    assert (outcome.status, "limit" in outcome.stderr) == (2, True)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_python_plugin_resumes_in_worker_processes(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ewfit.fit.sampling.sampler.SECONDS_WORTH_PROCESSES", 0)
    Path("slow.py").write_text(SLOW_PLUGIN)
    config = ewfit.Config.from_text(
        "[fit]\ninclude = sm.cfg\nmodel = slow.py\n[parameters]\nT = flat(-1, 1)\n"
        "[sampler]\ndraws = 2000\nburn_in = 128\nthin = 3\nseed = 1\n"
    )
    expected = ewfit.run(config, threads=1)

    def stop(done):
        if done > 0.05:
            raise KeyboardInterrupt

    with caplog.at_level("INFO", "ewfit"):
        with pytest.raises(KeyboardInterrupt):
            ewfit.run(config, "fit.h5", threads=2, progress=stop)
        assert ewfit.run(config, "fit.h5", threads=2).summary.resumed_from > 0
    assert caplog.text.count("The chains run in 2 processes") == 2
    assert_has_draws_of("fit.h5", expected)


@pytest.mark.slow
def test_eight_first_runs_at_once(start_process, run_process, tmp_path):
    env = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    words = ["sm.cfg", "--json", "--set=sampler.seed=1", "--set=sampler.draws=2000"]
    processes = [start_process(*words, "-o", f"results/{k}.h5", env=env) for k in range(8)]
    outputs = [process.communicate() for process in processes]
    assert [process.returncode for process in processes] == [0] * 8, outputs
    later = run_process(*words, env=env)
    assert "Compiling" not in later.stderr
    assert {stdout for stdout, _ in outputs} == {later.stdout}


@pytest.mark.slow
def test_a_first_run_has_the_draws_of_one_with_cached_code(run_process, tmp_path):
    """Or a first run could not resume exactly. These two have sums that may be reordered."""
    env = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    for words in (["st.cfg", "--set=sampler.method=gibbs"], ["singlet.cfg"]):
        words += ["--set=sampler.seed=3", "--set=sampler.draws=500", "-o"]
        first, later = (run_process(*words, name, "--force", env=env) for name in ("a.h5", "b.h5"))
        assert ("Compiling" in first.stderr, "Compiling" in later.stderr) == (True, False)
        assert_has_draws_of(tmp_path / "a.h5", ewfit.Result.open(tmp_path / "b.h5"))


@pytest.mark.slow
def test_a_read_only_install_with_no_home(run_process, tmp_path):
    """A file where a folder is wanted stops root too, whom permissions do not."""
    site, nowhere = tmp_path / "site", str(tmp_path / "file/home")
    shutil.copytree(ROOT / "ewfit", site / "ewfit", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("data", "configs"):
        shutil.copytree(ROOT / name, site / "ewfit" / name, dirs_exist_ok=True)
    for package in [*site.rglob("__init__.py")]:
        package.with_name("__pycache__").touch()
    (tmp_path / "file").touch()
    before = sorted(site.rglob("*"))
    homes = {"HOME": nowhere, "XDG_CACHE_HOME": nowhere, "NUMBA_CACHE_DIR": ""}
    words = ["configs/sm.cfg", "--json", "--set=sampler.seed=1", "--set=sampler.draws=5000"]
    outcome = run_process(*words, env={"PYTHONPATH": str(site), **homes})
    assert outcome.json()["quantities"]["mW"]["mean"] == pytest.approx(80.3580, abs=0.0003)
    assert sorted(site.rglob("*")) == before
