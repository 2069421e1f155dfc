"""Work on a real Dask scheduler with two worker processes, all on 127.0.0.1."""

import json
import os
import pickletools
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import cloudpickle
import numpy as np
import pytest

import ewfit
from ewfit.fit.parallel import checked_tasks
from ewfit.fit.parallel import cluster as cluster_module
from ewfit.fit.parallel.campaign import open_campaign
from ewfit.inputs.config.editable import load_problem

ROOT = Path(__file__).parents[3]
# The dask command, refusing to bind or connect to anything but the loopback address.
DASK = """
import sys

def loopback_only(event, arguments):
    if event in ("socket.bind", "socket.connect") and arguments[1][0] != "127.0.0.1":
        raise SystemExit(f"{event} to {arguments[1]}")

sys.addaudithook(loopback_only)
from dask.__main__ import main
main()
"""
LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
SHORT = {"sampler.draws": 2000, "sampler.burn_in": 500, "sampler.seed": 1}
GRID = {"parameters.U": "linspace(-0.2, 0.2, 12)"}
# The dict of lists keeps Numba from compiling it.
PLUGIN = """
from ewfit import Parameter, Shifts

parameters = [Parameter("x", default=0.0)]
SLOPES = {"T": [2.0]}

def shifts(p, sm):
    return Shifts(T=SLOPES["T"][0] * p.x)
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


class Cluster(ExitStack):
    """Its processes work in a folder of their own. The scheduler cannot import ewfit's tree."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def start(self, *words, path=""):
        process = subprocess.Popen(
            [sys.executable, "-c", DASK, *words, *LOCAL],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(path), "OPENBLAS_NUM_THREADS": "1"},
        )
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def start_scheduler(self):
        from distributed import Client

        file = self.folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)
        self.callback(self.client.close, timeout=2)

    def start_workers(self, count, path=ROOT):
        words = ("worker", self.address, "--no-nanny", "--nthreads", "1")
        wanted = len(self.client.nthreads()) + count
        workers = [self.start(*words, path=path) for _ in range(count)]
        wait_until(lambda: len(self.client.nthreads()) == wanted)
        return workers

    def tasks_done(self):
        """By each worker."""
        return self.client.run(lambda dask_worker: dask_worker.state.executed_count)


@pytest.fixture
def bare_cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.start_scheduler()
        yield cluster


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.start_scheduler()
        cluster.workers = []
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    """With two live workers."""
    alive = [worker for worker in shared_cluster.workers if worker.poll() is None]
    wait_until(lambda: len(shared_cluster.client.nthreads()) == len(alive))
    shared_cluster.workers = alive + shared_cluster.start_workers(2 - len(alive))
    return shared_cluster


def killing(process, at=0.3):
    """A `progress` that kills the process part of the way through."""

    def progress(done):
        if at <= done < 1 and process.poll() is None:
            process.kill()
            process.wait()

    return progress


@pytest.mark.slow
def test_a_scan_is_the_same_everywhere(cluster, run_cli):
    def scanned(**where):
        return ewfit.scan("stu", GRID, overrides=SHORT, **where).to_json()

    expected = scanned(threads=1)
    assert scanned(threads=2) == expected
    before = cluster.tasks_done()
    flags = [word for item in SHORT.items() for word in ("--set", "{}={}".format(*item))]
    axis = "{}={}".format(*next(iter(GRID.items())))
    outcome = run_cli("scan", "stu", axis, *flags, "--scheduler", cluster.address, "--json")
    assert outcome.json() == expected
    assert all(count > before[worker] for worker, count in cluster.tasks_done().items())
    victim = cluster.workers[0]
    assert scanned(scheduler=cluster.address, progress=killing(victim)) == expected
    assert victim.poll() is not None


@pytest.mark.slow
def test_a_calibration_is_the_same_everywhere(cluster, run_cli):
    def calibrated(**where):
        return ewfit.calibrate("sm", "st", 2050, seed=1, **where).to_json()

    expected = calibrated(threads=1)
    assert calibrated(threads=2) == expected
    before = cluster.tasks_done()
    flags = "--toys", 2050, "--seed", 1, "--scheduler", cluster.address, "--json"
    assert run_cli("calibrate", "sm", "st", *flags).json() == expected
    assert all(count > before[worker] for worker, count in cluster.tasks_done().items())
    victim = cluster.workers[0]
    assert calibrated(scheduler=cluster.address, progress=killing(victim)) == expected
    assert victim.poll() is not None


@pytest.fixture
def plugin_problem(tmp_path):
    """Its plug-in's file is gone before any worker hears of it."""
    (plugin := tmp_path / "slope.py").write_text(PLUGIN)
    edits = SHORT | {"fit.model": plugin, "parameters.x": "flat(-1, 1)"}
    problem = load_problem("sm", edits)
    plugin.unlink()
    return problem


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::ewfit.EwfitWarning")
def test_a_plugin_travels_with_its_chains(cluster, plugin_problem):
    victim = cluster.workers[0]
    remote = ewfit.run(plugin_problem, scheduler=cluster.address, progress=killing(victim, 0.1))
    assert victim.poll() is not None
    local = ewfit.run(plugin_problem, threads=1)
    for name in ("x", "mW"):
        np.testing.assert_array_equal(remote.draws(name), local.draws(name))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::ewfit.EwfitWarning")
def test_a_plugin_travels_with_its_toys(cluster, plugin_problem):
    local, remote = (
        ewfit.calibrate("sm", plugin_problem, 10, seed=1, **where).to_json()
        for where in ({"threads": 1}, {"scheduler": cluster.address})
    )
    assert remote == local


@pytest.mark.slow
def test_an_error_on_a_worker_arrives_as_it_is(cluster):
    def refuse(task):
        raise ewfit.InputError("the cause; the remedy")

    with (
        pytest.raises(ewfit.InputError, match="the cause; the remedy"),
        open_campaign(scheduler=cluster.address) as campaign,
    ):
        campaign.run(refuse, range(50), str)


@pytest.mark.slow
def test_a_worker_with_another_version_is_refused(bare_cluster, run_cli, tmp_path):
    other = tmp_path / "other"
    shutil.copytree(ROOT / "ewfit", other / "ewfit", ignore=shutil.ignore_patterns("__pycache__"))
    (other / "ewfit" / "version.py").write_text('__version__ = "99.1"\n')
    bare_cluster.start_workers(1, other)
    outcome = run_cli("scan", "stu", "parameters.U=0,1", "--scheduler", bare_cluster.address)
    assert outcome.status == 2
    assert "a worker has ewfit 99.1" in outcome.stderr and ewfit.__version__ in outcome.stderr


def test_a_task_names_another_python_before_any_pickled_code_is_loaded(monkeypatch):
    monkeypatch.setattr(checked_tasks, "PYTHON", "Python 3.2")
    task = checked_tasks.checked_task(lambda: pytest.fail("it ran"))
    words = {word for _, word, _ in pickletools.genops(cloudpickle.dumps(task))}
    assert not any("cloudpickle" in word for word in words if isinstance(word, str))
    here = "Python {}.{}".format(*sys.version_info)
    with pytest.raises(ewfit.InputError, match=f"a worker has {here}, but .* on Python 3.2"):
        checked_tasks.checked_result(*task())


def slow_square():
    """A closure, which travels by value."""

    def square(k):
        time.sleep(0.05)
        return {"square": k * k}

    return square


@pytest.mark.slow
def test_a_client_of_ones_own_serves_and_stays_open(cluster):
    with open_campaign(scheduler=cluster.client) as campaign:
        found = [int(each["square"]) for each in campaign.run(slow_square(), range(4), str)]
    assert found == [0, 1, 4, 9]
    assert cluster.client.submit(abs, -2).result() == 2


# It runs a job's script in a process group of its own, whose number is that of the job.
SBATCH = f"""#!{sys.executable}
import pathlib, subprocess, sys

script = pathlib.Path(sys.argv[1]).read_text()
quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
job = subprocess.Popen(["bash", "-c", script], start_new_session=True, **quiet)
with pathlib.Path(__file__).with_name("jobs").open("a") as jobs:
    print(job.pid, file=jobs)
print("Submitted batch job", job.pid)
"""
SCANCEL = """#!/bin/bash
kill -KILL -- "-$1" 2>/dev/null || true
"""


@pytest.mark.slow
def test_the_slurm_recipe_outlasts_its_wall_time(tmp_path, monkeypatch, caplog):
    import dask

    for name, text in ("sbatch", SBATCH), ("scancel", SCANCEL):
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setattr(cluster_module, "WATCH_SECONDS", 0.1)
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "clusters.md").read_text(encoding="utf-8")
    recipe = re.search(r"```py\n(.*?)    toys = ", page, re.DOTALL)[1].replace("jobs=100", "jobs=1")
    recipe, hosts = re.subn(r'(?m)^host = ".*"', 'host = "127.0.0.1"', recipe)
    assert hosts == 1

    def jobs():
        return (tmp_path / "jobs").read_text().split()

    def end_first_job(done):
        if done > 0.3 and not ended:
            ended.append(subprocess.run(["scancel", jobs()[0]], check=True))

    def campaign_on(cluster):
        with open_campaign(scheduler=cluster) as campaign:
            results = campaign.run(slow_square(), range(30), str, end_first_job)
            found.extend(int(each["square"]) for each in results)

    found, ended = [], []
    with dask.config.set({"distributed.deploy.lost-worker-timeout": "1s"}):
        exec(f"{recipe}    campaign_on(cluster)", {"campaign_on": campaign_on})
    assert found == [k * k for k in range(30)]
    assert len(jobs()) == 2
    assert "No worker is left" in caplog.text


@pytest.mark.slow
def test_a_campaign_resumes_after_its_scheduler_dies(bare_cluster, tmp_path):
    square = slow_square()
    bare_cluster.start_workers(1)
    with (
        pytest.raises(ewfit.InputError, match="went away"),
        open_campaign(tmp_path / "c", bare_cluster.address) as campaign,
    ):
        campaign.run(square, range(100), str, killing(bare_cluster.scheduler))
    with open_campaign(tmp_path / "c", threads=1) as campaign:
        found = [int(each["square"]) for each in campaign.run(square, range(100), str)]
    assert found == [k * k for k in range(100)]
    assert 30 <= campaign.resumed < 100


@pytest.fixture
def reserved():
    """A port that is ours, on which no scheduler runs."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held


def refusal(run_cli, address, command="scan stu parameters.U=0,1"):
    outcome = run_cli(*command.split(), "--scheduler", address)
    assert outcome.status == 2 and "Traceback" not in outcome.stderr
    return outcome.stderr


@pytest.mark.parametrize("is_listening", [False, True])
def test_an_unreachable_scheduler(run_cli, reserved, is_listening, monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.5)
    if is_listening:
        reserved.listen()
    address = "127.0.0.1:{1}".format(*reserved.getsockname())
    assert f"no Dask scheduler answers at {address}" in refusal(run_cli, address)


@pytest.mark.parametrize("address", ["", "127.0.0.1", "127.0.0.1:x", "http://127.0.0.1:{}"])
def test_what_is_no_address(run_cli, reserved, address):
    assert "tcp://HOST:PORT" in refusal(run_cli, address.format(reserved.getsockname()[1]))


def test_what_is_no_scheduler():
    with pytest.raises(ewfit.InputError, match="not a list"), open_campaign(scheduler=[]):
        pass


def test_a_distributed_that_is_too_old(run_cli, reserved, monkeypatch):
    monkeypatch.delattr("distributed.client.ClosedClientError")
    address = "127.0.0.1:{1}".format(*reserved.getsockname())
    floor = re.search(r"distributed>=([\d.]+)", (ROOT / "pyproject.toml").read_text())[1]
    assert f"dask.distributed {floor} or later" in refusal(run_cli, address)


@pytest.mark.parametrize("command", ["scan stu parameters.U=0,1", "calibrate sm st", "run sm"])
def test_the_missing_extra(run_cli, reserved, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "distributed", None)
    address = "127.0.0.1:{1}".format(*reserved.getsockname())
    assert "ewfit[cluster]" in refusal(run_cli, address, command)
