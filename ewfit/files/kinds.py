"""The kinds of file that ewfit writes, and how each is known again.

A figure or a data file carries a checksum of itself where its format allows a comment. So it is
known as untouched wherever it is moved, with no record beside it.
"""

import hashlib
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

UNFINISHED_SUFFIX = ".partial"
# A name with one of these endings promises a format, and no other is written under it.
TELLING_SUFFIXES = frozenset(
    (
        *(".bib", ".cfg", ".conf", ".csv", ".db", ".h5", ".hdf5", ".html", ".ipynb", ".json"),
        *(".md", ".pdf", ".png", ".py", ".sqlite", ".svg", ".tex", ".tsv", ".txt", ".xlsx"),
        *(".campaign", ".yaml", ".yml", UNFINISHED_SUFFIX),
    )
)
MARK = b"ewfit checksum "
HEAD_BYTES = 2**16


@dataclass(frozen=True)
class Kind:
    name: str
    format: str
    suffixes: tuple[str, ...]
    holds: Callable[[Path], bool]
    """Whether a file that exists is of this kind."""
    comment: Callable[[bytes], bytes] | None = None
    """Makes a comment of the format. Without one, every file that differs counts as edited."""
    comment_before: bytes = b""
    """The comment goes before the last of these, or else at the end."""
    is_editable: bool = True
    """If not, an earlier file is kept under a numbered name, in place of being refused."""

    def suits(self, path: Path) -> bool:
        return path.suffix.lower() not in TELLING_SUFFIXES.difference(self.suffixes)

    def signed(self, content: bytes) -> bytes:
        if not self.comment:
            return content
        mark = MARK + hashlib.sha256(content).hexdigest()[:16].encode()
        place = content.rindex(self.comment_before)
        return content[:place] + self.comment(mark) + content[place:]

    def is_untouched(self, content: bytes) -> bool:
        marks = re.findall(MARK + rb"[0-9a-f]{16}", content)
        if not (self.comment and marks and self.comment_before in content):
            return False
        return self.signed(content.replace(self.comment(marks[-1]), b"")) == content


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(HEAD_BYTES)


def _matching(pattern: bytes) -> Callable[[Path], bool]:
    return lambda path: bool(re.match(pattern, _head(path), re.DOTALL))


def _text(suffixes: tuple[str, ...], typical_line: bytes) -> Callable[[Path], bool]:
    def holds(path: Path) -> bool:
        head = _head(path)
        is_typical = path.suffix.lower() in suffixes or re.search(typical_line, head, re.MULTILINE)
        return bool(is_typical) and b"\0" not in head

    return holds


def _hdf5_with(attribute: str) -> Callable[[Path], bool]:
    def holds(path: Path) -> bool:
        import h5py

        with path.open("rb") as handle:
            try:
                with h5py.File(handle, "r") as file:
                    return attribute in file.attrs
            except (OSError, LookupError, RuntimeError):
                # A damaged file is mended by running its command again.
                return _head(path).startswith(b"\x89HDF")

    return holds


def _png_text(text: bytes) -> bytes:
    """A tEXt chunk: section 11.3.3.3 of the PNG specification."""
    chunk = b"tEXtComment\0" + text
    return (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)


RESULT = Kind("a result", "HDF5", (".h5", ".hdf5"), _hdf5_with("ewfit_format"), is_editable=False)
CALIBRATION = Kind(
    "a calibration",
    "HDF5",
    RESULT.suffixes,
    _hdf5_with("ewfit_calibration_format"),
    is_editable=False,
)
CAMPAIGN = Kind(
    "a campaign file",
    "SQLite",
    (".campaign", ".db", ".sqlite"),
    _matching(b"SQLite format 3\0"),
    is_editable=False,
)
CONFIG = Kind(
    "a config", "INI text", (".cfg", ".txt"), _text((".cfg",), rb"^\[(fit|parameters|data)\]")
)
DATA = Kind(
    "a data file",
    "YAML",
    (".yaml", ".yml"),
    _text((".yaml", ".yml"), rb"^measurements:"),
    lambda text: b"# %b\n" % text,
)
# CSV has no comments to hold a checksum, so a table is known by the columns that ewfit gives it.
TABLE = Kind(
    "a table written by ewfit",
    "CSV",
    (".csv", ".tsv", ".txt"),
    _matching(rb"[^\n]*(delta_chi2[^\n]*status|,(Observed|Projected)[ ,\n])"),
    is_editable=False,
)
# Its checksum is a last row, which has only a name.
FIGURE_NUMBERS = Kind(
    "the numbers of a figure",
    "CSV",
    (".csv",),
    _text((".csv",), rb"\A(?!)"),
    lambda text: b"%b,,,,,,,,,\n" % text,
)
# By the suffix. A comment that follows a PDF's table of offsets moves none of them.
FIGURES = {
    "pdf": Kind(
        "a figure", "PDF", (".pdf",), _matching(b"%PDF-"), lambda t: b"%% %b\n" % t, b"startxref"
    ),
    "png": Kind("a figure", "PNG", (".png",), _matching(b"\x89PNG"), _png_text, b"\0\0\0\0IEND"),
    "svg": Kind("a figure", "SVG", (".svg",), _matching(b".*<svg"), lambda t: b"<!-- %b -->\n" % t),
}


def report_kind(suffix: str) -> Kind:
    """Of a file in a report's folder."""
    text = Kind(f"a {suffix} file", "text", (suffix,), _text((suffix,), rb"\A(?!)"))
    return FIGURES.get(suffix.removeprefix("."), text)
