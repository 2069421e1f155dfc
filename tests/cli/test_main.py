import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from ewfit.cli.main import command_names

ROOT = Path(__file__).parents[2]


def test_help_names_every_command_and_each_has_its_own(run_cli):
    overview = run_cli("--help")
    assert overview.status == 0
    assert max(map(len, overview.stdout.splitlines())) <= 80
    for name in command_names():
        assert f"\n  {name} " in overview.stdout
        assert run_cli(name, "--help").stdout.startswith(f"usage: ewfit {name}")


def test_help_and_list_import_neither_numba_nor_matplotlib():
    script = (
        "import sys; from ewfit.cli.main import main;"
        "assert main(['--help']) == main(['list']) == 0;"
        "sys.exit(' '.join({'numba', 'matplotlib'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "usage: ewfit CONFIG"),
        (["sumary", "a.h5"], "did you mean 'summary'"),
        (["missing.cfg"], "missing.cfg"),
        (["summary", "missing.h5"], "missing.h5"),
        (["configs/sm.cfg", "--threads", "0"], "at least 1"),
        (["configs/sm.cfg", "--json", "--csv"], "not allowed with"),
        (["list", "model"], "did you mean 'models'"),
        (["predict", "--table", "predictions"], "did you mean 'prediction'"),
    ],
)
def test_bad_input_gets_status_2_and_a_message(run_cli, words, message):
    outcome = run_cli(*words)
    assert (outcome.status, outcome.stdout) == (2, "")
    assert message in outcome.stderr


@pytest.mark.parametrize("words", [["init", "file/copy"], ["configs/sm.cfg", "-o", "file/sm.h5"]])
def test_an_unwritable_path_gets_a_message(run_cli, words):
    Path("file").write_text("mine")
    outcome = run_cli(*words)
    assert outcome.status == 2
    assert outcome.stderr.startswith("error: ")
    assert "file" in outcome.stderr


def test_a_closed_pipe_ends_quietly(start_process):
    reader, writer = os.pipe()
    os.close(reader)
    process = start_process("list", "models", stdout=writer)
    os.close(writer)
    assert (process.stderr.read(), process.wait()) == ("", 141)


def test_ctrl_c_ends_without_a_traceback(start_process, tmp_path):
    plugin = "import sys, time\nprint('ready', file=sys.stderr, flush=True)\ntime.sleep(60)\n"
    (tmp_path / "slow.py").write_text(plugin)
    # A shell starts its background jobs with SIGINT ignored.
    process = start_process(
        *("predict", "--model", "slow.py"),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert process.stderr.readline() == "ready\n"
    process.send_signal(signal.SIGINT)
    assert (process.stderr.read(), process.wait()) == ("interrupted\n", 130)


def test_a_terminal_without_unicode_still_gets_the_table(run_process):
    outcome = run_process("list", "models", env={"PYTHONIOENCODING": "ascii", "COLUMNS": "80"})
    assert outcome.status == 0
    assert "oblique" in outcome.stdout
    assert max(map(len, outcome.stdout.splitlines())) <= 80
