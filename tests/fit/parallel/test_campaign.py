"""Campaigns on this machine: order, resuming, failures and the file."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from ewfit.errors import EwfitWarning, InputError, warn
from ewfit.fit.parallel import campaign as campaign_module
from ewfit.fit.parallel.campaign import open_campaign

# As users write scripts: with no main guard.
SCRIPT = """
import signal, sys, time
from ewfit.fit.parallel.campaign import open_campaign

signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background jobs ignore it

def square(k):
    time.sleep(0.02)
    return {"square": k * k}

with open_campaign("squares.campaign", threads=2) as campaign:
    results = campaign.run(square, range(100), str, lambda done: print(done, flush=True))
    print(campaign.resumed, sum(int(each["square"]) for each in results))
"""


def squares(campaign, count, work=lambda k: {"square": k * k}):
    return [int(each["square"]) for each in campaign.run(work, range(count), str)]


def test_results_come_in_order_with_few_in_flight(monkeypatch):
    monkeypatch.setattr(campaign_module, "MAX_IN_FLIGHT", 4)
    unfinished, most = set(), 0

    class Counting(ThreadPoolExecutor):
        def submit(self, function, work, task):
            nonlocal most
            unfinished.add(task)
            most = max(most, len(unfinished))
            return super().submit(function, work, task)

    def work(k):
        time.sleep(0.01 * (3 - k % 4))
        unfinished.remove(k)
        return {"square": k * k}

    with Counting(8) as executor, open_campaign(scheduler=executor) as campaign:
        assert squares(campaign, 20, work) == [k * k for k in range(20)]
    assert 1 < most <= 4


def test_a_failure_keeps_what_was_finished(tmp_path):
    path = tmp_path / "a folder" / "100% of?.campaign"
    with pytest.raises(ZeroDivisionError), open_campaign(path, threads=1) as campaign:
        squares(campaign, 10, lambda k: {"square": k * k + 0 // (k - 6)})
    with open_campaign(path, threads=1) as campaign:
        assert squares(campaign, 10) == [k * k for k in range(10)]
    assert campaign.resumed == 6
    assert list(path.parent.iterdir()) == [path]


def test_a_warning_is_shown_once_even_on_resuming(tmp_path):
    for _ in range(2):
        with pytest.warns(EwfitWarning) as caught, open_campaign(tmp_path / "c", threads=1) as run:
            squares(run, 3, lambda k: warn("mind this") or {"square": 0})
        assert [str(each.message) for each in caught] == ["mind this"]


def test_objects_are_never_pickled_into_the_file():
    with pytest.raises(ValueError, match="allow_pickle"), open_campaign(threads=1) as campaign:
        squares(campaign, 1, lambda k: {"square": object()})


def test_other_files_are_left_alone(tmp_path):
    notes, database = tmp_path / "notes.txt", tmp_path / "other.db"
    notes.write_text("a year of work\n" * 100)
    with closing(sqlite3.connect(database)) as other:
        other.execute("CREATE TABLE tasks (x)")
    for path in (notes, database):
        before = path.read_bytes()
        with (
            pytest.raises(InputError, match=r"name (it|another)"),
            open_campaign(path, threads=1, force=True),
        ):
            pass
        assert path.read_bytes() == before


def test_a_second_campaign_on_one_file_is_refused(tmp_path):
    with (
        open_campaign(tmp_path / "c", threads=1),
        pytest.raises(InputError, match="another run"),
        open_campaign(tmp_path / "c", threads=1),
    ):
        pass


def test_a_full_disk_gets_a_message(tmp_path):
    with pytest.raises(InputError, match="full"), open_campaign(tmp_path / "c", threads=1) as run:
        run.file.database.execute("PRAGMA max_page_count = 6")
        squares(run, 1000)
    with open_campaign(tmp_path / "c", threads=1) as run:
        assert squares(run, 100) == [k * k for k in range(100)]
    assert run.resumed > 0


def test_a_worker_that_dies_gets_a_message():
    with pytest.raises(InputError, match="worker process died"), open_campaign(threads=2) as run:
        squares(run, 4, lambda k: os._exit(1))


def test_workers_import_nothing_from_the_working_folder(tmp_path):
    """The script is elsewhere, as the ewfit command is. Its process starts the helpers too."""
    (script := tmp_path / "script.py").write_text(SCRIPT.replace("range(100)", "range(4)"))
    (work := tmp_path / "work").mkdir()
    for name in ("random", "loky", "signal"):
        (work / f"{name}.py").write_text(f"open('ran_{name}', 'w').close()")
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}
    printed = subprocess.check_output([sys.executable, script], cwd=work, env=environment)
    assert printed.split()[-1] == b"14"
    assert list(work.glob("ran_*")) == []


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_stopped_script_resumes_and_leaves_no_worker(tmp_path, stop):
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, "script.py"]
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}
    options = {"cwd": tmp_path, "env": environment, "text": True}
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as process:
        done = next(share for share in map(float, process.stdout) if share >= 0.2)
        workers = psutil.Process(process.pid).children()
        process.send_signal(stop)
        process.wait(60)

    def is_running(worker):
        with suppress(psutil.NoSuchProcess):
            return worker.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 60
    while any(map(is_running, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    resumed, total = subprocess.check_output(command, timeout=120, **options).split()[-2:]
    assert len(workers) >= 2
    assert round(100 * done) <= int(resumed) < 100
    assert int(total) == 99 * 100 * 199 // 6
