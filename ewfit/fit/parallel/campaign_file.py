"""The file of a campaign: an SQLite table of finished tasks, which survives a kill at any time."""

import io
import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ewfit.errors import InputError, Location
from ewfit.files.kinds import CAMPAIGN
from ewfit.files.writing import check_output, explained
from ewfit.fit.storage.lock import exclusive

APPLICATION_ID = int.from_bytes(b"ewfc")

Arrays = dict[str, NDArray[Any]]


class CampaignFile:
    """Results by key. Each is an ``.npz`` archive of plain arrays: nothing is pickled."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def __contains__(self, key: str) -> bool:
        query = "SELECT 1 FROM tasks WHERE key = ?"
        return self.database.execute(query, (key,)).fetchone() is not None

    def __getitem__(self, key: str) -> Arrays:
        (stored,) = self.database.execute("SELECT npz FROM tasks WHERE key = ?", (key,)).fetchone()
        with np.load(io.BytesIO(stored), allow_pickle=False) as archive:
            return dict(archive)

    def save(self, results: Mapping[str, Arrays]) -> None:
        """Write these to the disk, all or none."""
        with self.database:
            for key, arrays in results.items():
                self.database.execute("REPLACE INTO tasks VALUES (?, ?)", (key, npz(arrays)))


def npz(arrays: Arrays) -> bytes:
    stored = io.BytesIO()
    np.savez(stored, allow_pickle=False, **arrays)
    return stored.getvalue()


@contextmanager
def open_campaign_file(
    path: str | os.PathLike[str] | None, force: bool = False
) -> Iterator[CampaignFile]:
    """Open or create the file, or a temporary one if there is no path. `force` empties it."""
    location = Location("temporary campaign file" if path is None else os.fspath(path))
    with ExitStack() as stack:
        address = ""
        if path is not None:
            path = check_output(path, CAMPAIGN)
            with explained(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(exclusive(path))
            # SQLite's own locks would fail on a file system that has none.
            address = f"{path.absolute().as_uri()}?nolock=1"
        try:
            database = stack.enter_context(closing(sqlite3.connect(address, uri=True)))
            prepare(database, location, force)
            yield CampaignFile(database)
        except sqlite3.DatabaseError as error:
            is_full = error.sqlite_errorcode == sqlite3.SQLITE_FULL
            remedy = "free some space" if is_full else "name another file with -o"
            message = f"cannot keep the finished tasks here ({error}); {remedy}"
            raise InputError(message, location) from error


def prepare(database: sqlite3.Connection, location: Location, force: bool) -> None:
    if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        database.execute("CREATE TABLE tasks (key TEXT PRIMARY KEY, npz BLOB NOT NULL)")
    if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
        raise InputError("this is not a campaign file; name another with -o", location)
    if force:
        with database:
            database.execute("DELETE FROM tasks")
