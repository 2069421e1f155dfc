"""Runs that are stopped within this process. `test_killed_runs` stops real ones."""

import errno
import fcntl
import json
import logging
import os
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest

import ewfit
from ewfit.fit.storage import lock
from ewfit.fit.storage.lock import exclusive

CONFIG = """
[fit]
model = {model}
[parameters]
mt = flat(150, 200)
S = flat(-1, 1)
[theory]
errors = none
[measurements]
mt = 172.6 +- 0.6
mW = 80.36 +- 0.01
[sampler]
draws = 3000
burn_in = 200
seed = 7
"""
PLUGIN = """
import numpy as np
from ewfit import Parameter, Shifts

parameters = [Parameter("S")]
SCALE = float(np.loadtxt("scale.txt"))

def shifts(p, sm):
    return Shifts(S=SCALE * p.S)
"""
OUTPUT, FOLDER = Path("fit.h5"), Path("fit.h5.partial")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO, "ewfit")


def config(model="oblique", comment="", **settings):
    made = ewfit.Config.from_text(comment + CONFIG.format(model=model))
    for key, value in settings.items():
        made[key if "." in key else f"sampler.{key}"] = value
    return made


def interrupt(source, beyond=0.08, **options):
    """Ctrl-C after the first round that passes this share of the run. Gives its share."""
    shares = []

    def progress(done):
        shares.append(done)
        if done > beyond:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ewfit.run(source, OUTPUT, progress=progress, **options)
    return shares[-1]


def assert_same_draws(first, second):
    assert first.names == second.names
    for name in first.names:
        assert np.array_equal(first.draws(name), second.draws(name)), name
        assert np.array_equal(first.burn_in(name), second.burn_in(name)), name
    for name in first.statistics:
        assert np.array_equal(first.statistic(name), second.statistic(name)), name


def files():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize(
    "settings",
    [
        *({"method": method} for method in ("auto", "random_walk", "gibbs", "tempered")),
        {"method": "gibbs", "error_on_error.mW": 0.3},
        {"method": "random_walk", "burn_in": 12_345},
        {"thin": 7, "burn_in": 0, "chains": 3, "draws": 2001},
        {"thin": 1500, "draws": 200, "chains": 2},
    ],
    ids=str,
)
def test_a_resumed_run_has_the_draws_of_an_uninterrupted_one(settings):
    source = config(**settings)
    stopped_at = interrupt(source, threads=1)
    assert files() == [FOLDER.name]
    saved, shares = json.loads((FOLDER / "checkpoint.json").read_text())[0], []
    # A long burn-in is interrupted before its end, and every other run after it.
    assert (saved["drawn"] == 0) == (settings.get("burn_in") == 12_345)
    resumed = ewfit.run(source, OUTPUT, threads=3, progress=shares.append)
    assert resumed.summary.resumed_from == saved["drawn"]
    assert shares[0] > stopped_at
    assert_same_draws(resumed, ewfit.run(source, threads=2))
    assert files() == [OUTPUT.name]


def test_a_resumed_run_has_the_same_refitted_mixture_and_limit():
    source = config(**{"parameters.S": "flat(0, 1)"})
    interrupt(source, threads=1)
    resumed, whole = ewfit.run(source, OUTPUT, threads=3), ewfit.run(source, threads=2)
    assert resumed.summary.resumed_from > 0
    assert_same_draws(resumed, whole)
    limits = [each.summary.quantities["S"].limit95 for each in (resumed, whole)]
    assert limits[0] == limits[1] and limits[0].side == "upper"


def test_a_run_without_a_seed_keeps_the_one_it_took():
    interrupt(config(seed=None))
    resumed = ewfit.run(config(seed=None), OUTPUT)
    assert resumed.summary.resumed_from > 0
    assert_same_draws(resumed, ewfit.run(config(seed=resumed.seed)))


def test_comments_a_title_and_force_do_not_stop_a_run_from_resuming():
    interrupt(config(), force=True)
    edited = config(comment="# Größer\n", **{"fit.title": "Second thoughts"})
    summary = ewfit.run(edited, OUTPUT, force=True).summary
    assert (summary.resumed_from > 0, summary.title) == (True, "Second thoughts")


def test_a_changed_measurement_starts_afresh_and_keeps_the_unfinished_run(caplog):
    interrupt(config())
    changed = config(**{"measurements.mW": "80.4 +- 0.01"})
    fresh = ewfit.run(changed, OUTPUT)
    assert fresh.summary.resumed_from == 0
    assert_same_draws(fresh, ewfit.run(changed))
    assert "measurement mW changes from 80.36 ± 0.01 to 80.40 ± 0.01" in caplog.text
    assert "kept as fit.1.h5.partial" in caplog.text
    assert ewfit.run(config(), "fit.1.h5").summary.resumed_from > 0


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("model.py", f"# Only a comment\n{PLUGIN}", "Resuming from"),
        ("model.py", PLUGIN.replace("* p.S", "* 2 * p.S"), "the plug-in model.py is edited"),
        ("scale.txt", "1.001", "predictions have changed"),
    ],
    ids=["comment", "code", "what it reads"],
)
@pytest.mark.slow
def test_edits_of_a_plugin(caplog, file, text, message):
    Path("model.py").write_text(PLUGIN)
    Path("scale.txt").write_text("1")
    interrupt(config("model.py"))
    Path(file).write_text(text)
    resumed_from = ewfit.run(config("model.py"), OUTPUT).summary.resumed_from
    assert message in caplog.text
    assert (resumed_from > 0) == (message == "Resuming from")


@pytest.mark.parametrize("name", ["draws", "settings.json", "checkpoint.json"])
def test_a_damaged_run_is_not_resumed(caplog, name):
    interrupt(config())
    os.truncate(FOLDER / name, 100)
    assert_same_draws(ewfit.run(config(), OUTPUT), ewfit.run(config()))
    assert "Starting afresh" in caplog.text


def test_zeros_among_the_saved_draws_are_not_resumed(caplog):
    interrupt(config(), beyond=0.5)
    offset = json.loads((FOLDER / "settings.json").read_text())["offsets"]["posterior"]["S"]
    with (FOLDER / "draws").open("r+b") as file:
        file.seek(offset + 800)
        file.write(bytes(8))
    assert_same_draws(ewfit.run(config(), OUTPUT), ewfit.run(config()))
    assert "Starting afresh, as its draws are damaged" in caplog.text


def test_even_force_keeps_an_unfinished_run_of_an_earlier_version(caplog):
    interrupt(config())
    settings = json.loads((FOLDER / "settings.json").read_text())
    del settings["format"]
    (FOLDER / "settings.json").write_text(json.dumps(settings))
    before = {path.name: path.read_bytes() for path in FOLDER.iterdir()}
    assert ewfit.run(config(), OUTPUT, force=True).summary.resumed_from == 0
    assert {path.name: path.read_bytes() for path in Path("fit.1.h5.partial").iterdir()} == before
    assert "another version of ewfit" in caplog.text


def test_a_file_that_takes_the_name_during_the_run_is_not_replaced():
    with pytest.raises(ewfit.InputError, match="is not a result"):
        ewfit.run(config(), OUTPUT, force=True, progress=lambda _: OUTPUT.write_text("notes"))
    assert OUTPUT.rename("notes").read_text() == "notes"
    assert ewfit.run(config(), OUTPUT).summary.resumed_from == 3000


def test_under_the_rules_of_windows(monkeypatch):
    """It has no positioned reads and writes, and renames or deletes no file that is open."""

    def unless_open(function):
        def call(*paths, **options):
            held = {each.path for each in psutil.Process().open_files()}
            # filelock has code of its own for the lease on Windows.
            if held & {os.path.realpath(path) for path in paths if ".lease" not in str(path)}:
                raise PermissionError(errno.EACCES, "the file is in use")
            return function(*paths, **options)

        return call

    for name in ("pwrite", "pread", "preadv"):
        monkeypatch.delattr(os, name)
    for name in ("replace", "rename", "unlink"):
        monkeypatch.setattr(os, name, unless_open(getattr(os, name)))
    monkeypatch.setattr("ewfit.fit.storage.reader.HOLDS_FILE_OPEN", False)
    earlier = ewfit.run(config(seed=1), OUTPUT)
    interrupt(config())
    with OUTPUT.open("rb"), pytest.raises(ewfit.InputError, match=r"in use.*which resumes"):
        ewfit.run(config(), OUTPUT)
    assert_same_draws(ewfit.run(config(), OUTPUT), ewfit.run(config()))
    with pytest.raises(ewfit.InputError, match="has been replaced"):
        earlier.draws("S")


def test_an_earlier_result_stays_until_the_end_and_is_then_numbered(caplog):
    earlier = ewfit.run(config(seed=1), OUTPUT)
    content, draws = OUTPUT.read_bytes(), earlier.draws("mW")
    interrupt(config(), force=True)
    assert OUTPUT.read_bytes() == content
    with pytest.warns(ewfit.EwfitWarning, match="an earlier result"):
        ewfit.Result.open(OUTPUT)
    ewfit.run(config(), OUTPUT)
    assert Path("fit.1.h5").read_bytes() == content
    assert "kept as fit.1.h5. Since that run, seed changes from 1 to 7" in caplog.text
    assert np.array_equal(earlier.draws("mW"), draws)
    ewfit.run(config(seed=2), OUTPUT, force=True)
    assert (files(), ewfit.Result.open(OUTPUT).seed) == (["fit.1.h5", "fit.h5"], 2)


@pytest.mark.parametrize("path", [OUTPUT, FOLDER, FOLDER / "draws"], ids=str)
def test_an_unfinished_run_never_passes_for_a_result(path):
    interrupt(config(), beyond=0.999)
    with pytest.raises(ewfit.InputError, match=r"fit\.h5 has not finished; run its command again"):
        ewfit.Result.open(path)


@pytest.mark.parametrize("call", ["write", "fsync"])
def test_a_full_disk_loses_nothing(monkeypatch, call):
    def fail(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    interrupt(config())
    refusal = pytest.raises(ewfit.InputError, match=r"disk is full \(No space left.*which resumes")
    with monkeypatch.context() as patch, refusal:
        ewfit.run(config(), OUTPUT, progress=lambda _: patch.setattr(os, call, fail))
    resumed = ewfit.run(config(), OUTPUT)
    assert resumed.summary.resumed_from > 0
    assert_same_draws(resumed, ewfit.run(config()))


def test_a_result_that_cannot_fit_the_disk_is_refused_before_sampling(monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=10**6)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(ewfit.InputError, match=r"needs 192 MB more, and its disk has 1 MB free"):
        ewfit.run(config(draws=10**6, burn_in=0), OUTPUT)
    assert files() == []


@pytest.mark.slow
def test_a_crash_between_any_two_changes_to_the_disk(monkeypatch, tmp_path):
    """Copies of the folder stand for what a crash would leave at that moment."""
    Path("live").mkdir()
    ewfit.run(config(seed=1), "live/fit.h5")
    earlier = Path("live/fit.h5").read_bytes()
    copies, writes, turn = [], [], threading.RLock()

    def with_copy(function):
        def call(*arguments, **options):
            with turn:
                writes.append(function)
                if function is not write or len(writes) % 25 == 0:
                    copy, lease = tmp_path / str(len(copies)), shutil.ignore_patterns("*.lease")
                    copies.append(shutil.copytree("live", copy, ignore=lease))
                return function(*arguments, **options)

        return call

    write = os.write
    with monkeypatch.context() as patch:
        for name in ("write", "fsync", "replace", "rename", "unlink", "rmdir"):
            patch.setattr(os, name, with_copy(getattr(os, name)))
        expected = ewfit.run(config(), "live/fit.h5")
    assert len(copies) > 25
    for copy in copies:
        assert_same_draws(ewfit.run(config(), copy / "fit.h5"), expected)
        assert (copy / "fit.1.h5").read_bytes() == earlier
        assert not list(copy.glob("*.partial"))


@pytest.fixture(params=[None, "nolock", errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def any_file_system(request, monkeypatch):
    """On NFS with nolock each node is granted the lock. Others refuse it to all."""

    def flock(*_):
        if request.param != "nolock":
            raise OSError(request.param, os.strerror(request.param))

    if request.param:
        monkeypatch.setattr(fcntl, "flock", flock)


def test_a_second_run_is_refused_with_or_without_locks(any_file_system):
    def try_second_run(done):
        if done == 1:
            with pytest.raises(ewfit.InputError, match="another run is writing"):
                pool.submit(ewfit.run, config(seed=2), OUTPUT, force=True).result()

    with ThreadPoolExecutor(1) as pool:
        assert ewfit.run(config(), OUTPUT, progress=try_second_run).seed == 7
    assert files() == [OUTPUT.name]


@pytest.mark.parametrize("any_file_system", [errno.ENOSYS], indirect=True)
def test_without_locks_a_run_killed_on_another_node_is_outwaited(any_file_system, monkeypatch):
    monkeypatch.setattr(lock, "LEASE_SECONDS", 2.0)
    lease = Path("fit.h5.lease")
    with exclusive(OUTPUT):
        left_behind = lease.read_text().replace("host=", "host=other-")
    lease.write_text(left_behind)
    with exclusive(OUTPUT):
        assert lease.read_text() != left_behind


def test_a_run_whose_lease_has_passed_to_another_stops_writing():
    with exclusive(OUTPUT) as check_still_held:
        check_still_held()
        Path("other").write_text("the lease of another node")
        Path("other").replace("fit.h5.lease")
        with pytest.raises(OSError, match="another run has taken it over"):
            for _ in range(3000):
                time.sleep(0.01)
                check_still_held()


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (".", "is a folder"),
        ("notes.txt/fit.h5", "a file is in the way"),
        ("pipe", "not an ordinary file"),
        ("my.cfg", r"name it my\.h5"),
        ("thesis.tex", "a result is HDF5, not .tex"),
        ("loop.h5", "links form a loop"),
    ],
)
def test_an_impossible_output_is_refused(output, message):
    Path("notes.txt").write_text("notes")
    os.mkfifo("pipe")
    Path("loop.h5").symlink_to("loop.h5")
    with pytest.raises(ewfit.InputError, match=message):
        ewfit.run(config(), output, force=True)
    assert files() == ["loop.h5", "notes.txt", "pipe"]


def test_an_output_that_is_a_link_stays_one():
    Path("scratch").mkdir()
    OUTPUT.symlink_to("scratch/real.h5")
    ewfit.run(config(), OUTPUT)
    assert OUTPUT.is_symlink()
    assert ewfit.Result.open("scratch/real.h5").seed == 7


def test_a_checkpoint_is_written_while_the_chains_run(monkeypatch):
    monkeypatch.setattr("ewfit.fit.storage.unfinished.CHECKPOINT_SECONDS", 0)
    shares, saved = [0], []

    def progress(done):
        saved.append(json.loads((FOLDER / "checkpoint.json").read_text())[0])
        shares.append(done)

    ewfit.run(config(), OUTPUT, progress=progress)
    assert len(saved) > 1
    for share_before, chain in zip(shares, saved, strict=False):
        assert (chain["burnt"] + chain["drawn"]) / 3200 >= share_before
