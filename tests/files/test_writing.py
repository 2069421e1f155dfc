"""The one rule on replacing files, and the writer that keeps it."""

import errno
import io
import os

import h5py
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread

from ewfit.errors import InputError
from ewfit.files import writing
from ewfit.files.kinds import CALIBRATION, CONFIG, DATA, FIGURES, RESULT
from ewfit.files.writing import note_input, protecting_inputs, write_file, write_files


def drawn(suffix, width):
    content = io.BytesIO()
    Figure((width, 1)).savefig(content, format=suffix, dpi=10)
    return content.getvalue()


def hdf5(**attributes):
    content = io.BytesIO()
    with h5py.File(content, "w") as file:
        file.attrs.update(attributes)
    return content.getvalue()


@pytest.mark.parametrize("suffix", [*FIGURES, "yaml"])
def test_an_untouched_file_is_replaced_and_an_edited_one_only_by_force(tmp_path, suffix):
    kind, path = FIGURES.get(suffix, DATA), tmp_path / f"a.{suffix}"
    first, second = (b"a: %d\n" % n if kind is DATA else drawn(suffix, n) for n in (1, 2))
    write_file(path, first, kind)
    path = path.rename(path.with_stem("moved"))
    write_file(path, second, kind)
    written = path.read_bytes()
    assert written == kind.signed(second)

    for edited in (written + b"\n", written[:60] + b"?" + written[61:], second):
        path.write_bytes(edited)
        with pytest.raises(InputError, match=r"edited it.*--force"):
            write_file(path, first, kind)
        assert path.read_bytes() == edited
    write_file(path, first, kind, force=True)
    assert path.read_bytes() == kind.signed(first)
    assert list(tmp_path.iterdir()) == [path]


def test_a_checksum_leaves_a_figure_valid():
    png, pdf = drawn("png", 2), FIGURES["pdf"].signed(drawn("pdf", 2))
    assert (imread(io.BytesIO(FIGURES["png"].signed(png))) == imread(io.BytesIO(png))).all()
    *_, offset, end = pdf.split()
    assert end == b"%%EOF" and pdf[int(offset) :].startswith(b"xref")


@pytest.mark.parametrize(
    ("name", "found", "kind"),
    [
        ("thesis.tex", b"words", DATA),
        ("notes", b"words", CONFIG),
        ("notes.dat", b"words", RESULT),
        ("a.pdf", b"words", FIGURES["pdf"]),
        ("a.yaml", hdf5(), DATA),
        ("other.h5", hdf5(temperature=3), RESULT),
        ("fit.h5", hdf5(ewfit_format=1), CALIBRATION),
        ("rates.h5", hdf5(ewfit_calibration_format=1), RESULT),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_force_never_replaces_another_kind(tmp_path, name, found, kind):
    (path := tmp_path / name).write_bytes(found)
    (link := tmp_path / f"link{kind.suffixes[0]}").symlink_to(path)
    for output in (path, link):
        with pytest.raises(InputError, match=kind.name):
            write_file(output, b"startxref", kind, force=True)
    assert path.read_bytes() == found and len(list(tmp_path.iterdir())) == 2


def test_an_input_is_safe_under_any_name_while_its_command_runs(tmp_path):
    write_file(path := tmp_path / "in.yaml", "a: 1\n", DATA)
    (link := tmp_path / "link.yaml").symlink_to(path)
    with protecting_inputs():
        with protecting_inputs():
            note_input(link)
        with pytest.raises(InputError, match="is an input"):
            write_file(path, "a: 2\n", DATA, force=True)
    with pytest.raises(InputError, match="is an input"):
        write_file(link, "a: 2\n", DATA, force=True, inputs=[path])
    assert path.read_text().startswith("a: 1")
    write_file(link, "a: 3\n", DATA)
    assert link.is_symlink() and path.read_text().startswith("a: 3")


def test_permissions_are_respected_and_kept(tmp_path):
    write_file(path := tmp_path / "a.yaml", "a: 1\n", DATA)
    path.chmod(0o600)
    write_file(path, "a: 2\n", DATA)
    assert path.stat().st_mode & 0o777 == 0o600
    path.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        write_file(path, "a: 3\n", DATA, force=True)


def test_a_loop_of_links_is_named(tmp_path):
    (loop := tmp_path / "loop.yaml").symlink_to("loop.yaml")
    for path in (loop, loop / "below.yaml"):
        with pytest.raises(InputError, match="links form a loop"):
            write_file(path, "a: 1\n", DATA)


def test_a_full_disk_is_named_and_changes_no_file(tmp_path, monkeypatch):
    first, second, synced = tmp_path / "a.cfg", tmp_path / "b.cfg", []
    first.write_text("before")

    def fsync(descriptor):
        if synced:
            raise OSError(errno.ENOSPC, "No space left on device")
        synced.append(descriptor)

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(InputError, match=r"b\.cfg: the disk is full"):
        write_files({first: ("after", CONFIG), second: ("after", CONFIG)}, force=True)
    assert first.read_text() == "before" and list(tmp_path.iterdir()) == [first]


def test_what_a_killed_write_left_is_removed_by_the_next(tmp_path):
    writing._new_scratch(path := tmp_path / "a.cfg").write_text("half")
    write_file(path, "whole", CONFIG)
    assert list(tmp_path.iterdir()) == [path]


def test_an_earlier_calibration_is_kept_unless_forced(tmp_path):
    contents = [hdf5(ewfit_calibration_format=1, run=run) for run in range(3)]
    for content, force in zip(contents, (False, False, True), strict=True):
        write_file(tmp_path / "c.h5", content, CALIBRATION, force=force)
    found = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert found == {"c.1.h5": contents[0], "c.h5": contents[2]}
