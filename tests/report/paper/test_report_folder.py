"""A report's folder, with a few bytes standing for each file."""

import json
import os
from pathlib import Path

import pytest

from ewfit.errors import InputError
from ewfit.files.writing import note_input, protecting_inputs
from ewfit.report.paper.folder import check_folder, replace_report

FOLDER = Path("paper")
FIRST = {
    "main.tex": b"first\n",
    "index.html": b"first\n",
    "tables/a-budget.tex": b"first\n",
    "tables/a-priors.csv": b"first\n",
    "figures/a-st.pdf": b"%PDF-first\n",
    "reproduce/a-model-1.py": b"first\n",
}
SECOND = {
    "main.tex": b"second\n",
    "index.html": b"second\n",
    "tables/a-priors.csv": b"second\n",
    "figures/a-trace.pdf": b"%PDF-second\n",
}


@pytest.fixture(autouse=True)
def first_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    replace_report(FOLDER, FIRST, force=False)


def write(files, force=False):
    check_folder(FOLDER, force)
    replace_report(FOLDER, files, force)


def contents():
    files = [path for path in FOLDER.rglob("*") if path.is_file() and path.name != "checksums.json"]
    return {path.relative_to(FOLDER).as_posix(): path.read_bytes() for path in files}


def test_two_reports_never_mix_and_added_files_stay():
    (FOLDER / "tables/mine.tex").write_bytes(b"mine")
    (FOLDER / "main.tex").write_bytes(b"first\r\n")
    write(SECOND)
    assert contents() == SECOND | {"tables/mine.tex": b"mine"}


@pytest.mark.parametrize("name", FIRST)
def test_no_edit_is_lost(name):
    edited = FIRST[name] + b"mine"
    (FOLDER / name).write_bytes(edited)
    with pytest.raises(InputError, match=f"edited {name}; .*--force"):
        write(SECOND)
    assert contents() == FIRST | {name: edited}
    write(SECOND, force=True)
    assert contents() == SECOND | {f"edited/{name}": edited}


def test_a_second_edit_does_not_replace_the_copy_of_the_first():
    for edit in (b"one", b"two"):
        (FOLDER / "main.tex").write_bytes(edit)
        write(FIRST, force=True)
    assert contents() == FIRST | {"edited/main.tex": b"one", "edited/main.1.tex": b"two"}


def test_an_added_file_whose_name_the_next_report_wants_is_an_edit():
    (FOLDER / "figures/a-trace.pdf").write_bytes(b"%PDF-mine")
    with pytest.raises(InputError, match=r"edited figures/a-trace\.pdf"):
        write(SECOND)


@pytest.mark.parametrize("name", ["main.tex", "figures/a-trace.pdf", "checksums.json"])
def test_force_replaces_no_file_of_another_kind(name):
    (FOLDER / name).write_bytes(b"\x89HDF\0")
    before = contents()
    with pytest.raises(InputError, match="never replaced"):
        write(SECOND, force=True)
    assert (contents(), (FOLDER / name).read_bytes()) == (before, b"\x89HDF\0")


def test_a_plugin_that_the_report_reads_from_its_folder_stays():
    with protecting_inputs():
        note_input(FOLDER / "reproduce/a-model-1.py")
        write(FIRST)
        with pytest.raises(InputError, match="is an input"):
            write(SECOND, force=True)
    assert contents() == FIRST


def test_a_report_without_a_listing_is_known_by_its_page():
    page = b'<a href="tables/a-budget.tex" download>LaTeX</a> Made with ewfit 0.1.0.'
    (FOLDER / "index.html").write_bytes(page)
    (FOLDER / "checksums.json").unlink()
    with pytest.raises(InputError, match=r"edited tables/a-budget\.tex"):
        write(SECOND)
    write(SECOND, force=True)
    assert "tables/a-budget.tex" not in contents()
    assert contents()["edited/tables/a-budget.tex"] == b"first\n"


def test_a_listing_reaches_nothing_outside_the_report():
    Path("thesis.tex").write_bytes(b"first\n")
    listing = json.loads((FOLDER / "checksums.json").read_text())
    listing["ewfit_report"]["../thesis.tex"] = listing["ewfit_report"]["main.tex"]
    (FOLDER / "checksums.json").write_text(json.dumps(listing))
    write(SECOND)
    assert Path("thesis.tex").exists()


@pytest.mark.parametrize("renames", range(len(SECOND) + 2))
def test_the_next_run_mends_one_that_was_stopped_at_any_rename(monkeypatch, renames):
    allowed, replace = iter(range(renames)), os.replace

    def stopping(*paths):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        replace(*paths)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", stopping)
        write(SECOND)
    write(FIRST)
    assert contents() == FIRST


def test_the_scratch_of_killed_runs_is_removed():
    (FOLDER / "figures/.ewfit-0123456789ab-01234567").touch()
    for place in (FOLDER, Path()):
        (place / ".ewfit-k3x_9abc/tables").mkdir(parents=True)
    write(SECOND)
    assert not list(Path().rglob(".ewfit-*"))
