"""Ctrl-C and SIGTERM end the process, and ``python -m`` runs nothing from the working folder."""

import signal
import sys
import time

import pytest

ENDLESS = """
import math, sys
import numba

@numba.njit("float64(float64)", nogil=True)
def for_ever(s):
    while 0.5 < s < 1e300:
        s = math.sqrt(s) + 0.6
    return s

print("ready", file=sys.stderr, flush=True)
for_ever(1.0)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_ends_compiled_code_that_never_returns(start_process, tmp_path, number, status):
    (tmp_path / "endless.py").write_text(ENDLESS)
    process = start_process(
        *("predict", "--model", "endless.py"),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert process.stderr.readline() == "ready\n"
    time.sleep(1)  # for it to enter the loop
    process.send_signal(number)
    assert process.wait(timeout=60) == status
    assert "ended by force" in process.stderr.read()


def test_nothing_is_imported_from_the_working_folder(run_process, tmp_path):
    for name in ("lazy_loader", "random", "signal", "typing", "argparse", "numpy"):
        (tmp_path / f"{name}.py").write_text("open('has_run', 'w')")
    assert run_process("list", "models").status == 0
    assert not (tmp_path / "has_run").exists()
