"""A report's folder: it holds one report, and no edit in it is lost. See docs/outputs.md."""

import hashlib
import json
import logging
import os
import re
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from ewfit.errors import InputError
from ewfit.files.kinds import report_kind
from ewfit.files.writing import (
    FORCE,
    SCRATCH_PREFIX,
    check_output,
    explained,
    is_input,
    numbered,
    replace_whole,
    writable,
)
from ewfit.fit.storage.lock import exclusive

logger = logging.getLogger(__name__)

LISTING, LISTING_KEY, EDITED = "checksums.json", "ewfit_report", "edited"
DOCUMENT, PAGE, BIBLIOGRAPHY = "main.tex", "index.html", "references.bib"
SUBFOLDERS = ("figures", "tables", "reproduce")
# Nothing else is ever removed, whatever a listing says.
OWN_NAME = re.compile(
    rf"main\.tex|index\.html|references\.bib|(?:{'|'.join(SUBFOLDERS)})/\w[\w.-]*", re.ASCII
)
MOST_NAMED = 5

Listing = dict[str, list[str]]
"""The checksums that each file may have: two while one report replaces another."""


def check_folder(folder: Path, force: bool) -> None:
    """Refuse what can be told before the report is made."""
    _edited(folder, _listing(folder), dict.fromkeys([DOCUMENT, PAGE, BIBLIOGRAPHY]), force)
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if not os.access(nearest, os.W_OK):
        raise InputError(f"cannot write in {folder}, which is read-only; name another folder")


def replace_report(folder: Path, files: Mapping[str, bytes], force: bool) -> None:
    """Put these files in place of the earlier report's. If one is refused, nothing changes."""
    with explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with exclusive(folder / LISTING):
            earlier = _listing(folder)
            edited = _edited(folder, earlier, files, force)
            _remove_scratch(folder)
            _keep_copies(folder, edited)
            new = {name: [_checksum(content)] for name, content in files.items()}
            # Whenever a run is killed, the next knows every file as a report's own.
            both = {name: earlier.get(name, []) + new.get(name, []) for name in earlier | new}
            _write_listing(folder, both)
            stale = [folder / name for name in earlier if name not in files]
            # An input is here only if it is unchanged.
            contents = {folder / name: content for name, content in files.items()}
            contents = {writable(path): contents[path] for path in contents if not is_input(path)}
            replace_whole(contents, remove=stale)
            _write_listing(folder, new)


def _checksum(content: bytes) -> str:
    """Git on Windows changes the ends of lines, which is no edit."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _holds(path: Path, content: bytes | None) -> bool:
    return path.is_file() and path.read_bytes() == content


def _listing(folder: Path) -> Listing:
    path = writable(folder / LISTING)
    with explained(path):
        if not path.exists():
            return _linked(folder / PAGE)
        try:
            files = json.loads(path.read_bytes())[LISTING_KEY]
            return {name: list(sums) for name, sums in files.items() if OWN_NAME.fullmatch(name)}
        except (ValueError, LookupError, TypeError, AttributeError):
            raise InputError(
                f"{path} exists and is not the list of a report's files, so it is never replaced; "
                "move it, or name another folder"
            ) from None


def _linked(page: Path) -> Listing:
    """A report without a listing is known by its page, and any of its files may be edited."""
    text = page.read_text(encoding="utf-8", errors="replace") if page.is_file() else ""
    links = re.findall(r'href="([^"]+)" download', text) if "Made with ewfit" in text else []
    return {name: [] for name in links if OWN_NAME.fullmatch(name)}


def _write_listing(folder: Path, listing: Listing) -> None:
    text = json.dumps({LISTING_KEY: listing}, indent=1) + "\n"
    replace_whole({writable(folder / LISTING): text.encode()})


def _edited(
    folder: Path, earlier: Listing, files: Mapping[str, bytes | None], force: bool
) -> list[str]:
    """The files in the way that no report left as they are. They are refused without `force`."""
    edited, is_final = [], None not in files.values()
    # Some file systems take sm-st.pdf and SM-st.pdf for one file.
    by_any_case = {name.lower(): checksums for name, checksums in earlier.items()}
    for name in {**earlier, **files}:
        path, known = folder / name, earlier.get(name) or by_any_case.get(name.lower(), [])
        # A reproduced fit reads its plug-in from here, and its report writes the same again.
        is_same = _holds(path, files.get(name))
        if is_input(path) and (is_same or not is_final):
            continue
        check_output(path, report_kind(path.suffix), force=True)
        with explained(path):
            if path.exists() and not is_same and _checksum(path.read_bytes()) not in known:
                edited.append(name)
    if edited and not force:
        more = len(edited) - MOST_NAMED
        named = ", ".join(edited[:MOST_NAMED]) + f" and {more} more" * (more > 0)
        raise InputError(
            f"in {folder}, someone may have written or edited {named}; name another folder, "
            f"or use {FORCE}, which keeps a copy in {folder / EDITED}"
        )
    return edited


def _keep_copies(folder: Path, names: Iterable[str]) -> None:
    for name in names:
        copy, content = folder / EDITED / name, (folder / name).read_bytes()
        if not _holds(copy, content):
            copy = numbered(copy) if os.path.lexists(copy) else copy
            replace_whole({copy: content})
        logger.info("Your %s is kept as %s.", name, copy)


def _remove_scratch(folder: Path) -> None:
    """What killed reports left, of files that this one may not write again."""
    for name in SUBFOLDERS:
        for left in (folder / name).glob(f"{SCRATCH_PREFIX}*"):
            left.unlink()
    # Version 0.1 staged a report in a hidden folder, in or beside its own.
    for place in (folder, folder.absolute().parent):
        for left in place.glob(f"{SCRATCH_PREFIX}????????/"):
            with suppress(OSError):  # it may be another user's
                if {each.name for each in left.iterdir()} <= {*SUBFOLDERS, DOCUMENT, PAGE}:
                    shutil.rmtree(left)
