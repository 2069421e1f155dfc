"""The second process of a first run."""

import pytest

from ewfit.compiled import ahead, cache

WRITER = """
import pathlib, time
from ewfit.compiled import cache
cache.cache_folder = lambda: pathlib.Path(__file__).parent
time.sleep(0.1)
cache.write_entry("cpu/kernel-1", b"code")
time.sleep(60)
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for module in (ahead, cache):
        monkeypatch.setattr(module, "cache_folder", lambda: tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path


def test_an_entry_is_awaited_and_the_process_ends_with_the_command(folder):
    (folder / "writer.py").write_text(WRITER)
    assert ahead.is_wanted("kernel")
    with ahead.compiled_ahead("writer", ["kernel"]):
        process = ahead.compilers["kernel"]
        assert ahead.awaited_entry("other", "cpu/other-1") is None
        assert ahead.awaited_entry("kernel", "cpu/kernel-1") == b"code"
    assert process.poll() is not None
    assert not ahead.is_wanted("kernel")


def test_a_process_that_fails_is_not_waited_for(folder):
    with ahead.compiled_ahead("no_such_module", ["kernel"]):
        assert ahead.awaited_entry("kernel", "cpu/kernel-1") is None
