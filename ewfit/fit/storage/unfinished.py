"""A run in progress, on disk: the folder OUTPUT.partial.

It holds the future result file with the draws so far, the settings, and a checkpoint of the chains.
Draws are only ever added to the first. The other two are replaced whole, and a checkpoint only
after its draws are on disk. So the folder is consistent whenever the process or the machine stops.
"""

import json
import os
import time
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from types import TracebackType
from typing import Any

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.storage.draws import Layout, Piece
from ewfit.stats.chains import Chain

SUFFIX = ".partial"
DRAWS, SETTINGS, CHECKPOINT, SCRATCH = "draws", "settings.json", "checkpoint.json", "scratch"
CHECKPOINT_SECONDS = 0.5
ITEM = 8


def unfinished_folder(output: Path) -> Path:
    return Path(f"{output}{SUFFIX}")


def unfinished_output(path: Path) -> Path | None:
    """The output of an unfinished run, if `path` is part of that run or is still to be written."""
    folders = [path, path.parent] if path.exists() else [unfinished_folder(path)]
    for folder in folders:
        if folder.suffix == SUFFIX and (folder / DRAWS).is_file():
            return folder.with_suffix("")
    return None


def remove(folder: Path) -> None:
    """Only what a run puts there is deleted, and the checkpoint first."""
    for name in (CHECKPOINT, SETTINGS, SCRATCH, DRAWS):
        (folder / name).unlink(missing_ok=True)
    if not any(folder.iterdir()):
        folder.rmdir()


def write_document(path: Path, document: Any) -> None:
    scratch = path.with_name(SCRATCH)
    with scratch.open("w", encoding="ascii") as file:
        file.write(json.dumps(document))
        file.flush()
        os.fsync(file.fileno())
    scratch.replace(path)


def read_document(path: Path) -> Any:
    return json.loads(path.read_bytes())


def end_of_draws(layout: Layout, offsets: Mapping[str, Mapping[str, int]]) -> int:
    return max(
        max(offsets[key].values()) + ITEM * group.shape[0] * group.shape[1]
        for key, group in layout.items()
    )


class DrawsFile:
    """A `Store` that writes each array of draws at its final place in the result file."""

    def __init__(self, path: Path, layout: Layout, offsets: Mapping[str, Mapping[str, int]]):
        self.path, self.layout, self.offsets = path, layout, offsets
        self.descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)

    def __enter__(self) -> "DrawsFile":
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.descriptor)

    def clear_all_but_draws(self) -> None:
        """Undo what a run did if it was stopped while it finished the file."""
        first = min(min(each.values()) for each in self.offsets.values())
        os.ftruncate(self.descriptor, end_of_draws(self.layout, self.offsets))
        self.write_at(0, bytes(first))

    def write_at(self, offset: int, content: bytes | memoryview) -> None:
        while len(content):
            written = os.pwrite(self.descriptor, content, offset)
            offset, content = offset + written, content[written:]

    def write(self, piece: Piece) -> None:
        skipped = ITEM * (piece.chain * self.layout[piece.group].shape[1] + piece.start)
        for offset, row in zip(self.offsets[piece.group].values(), piece.rows, strict=True):
            self.write_at(offset + skipped, np.ascontiguousarray(row).data.cast("B"))

    def read(self, group: str, name: str) -> Floats:
        draws = np.empty(self.layout[group].shape)
        offset, missing = self.offsets[group][name], draws.data.cast("B")
        while len(missing):
            if not (count := os.preadv(self.descriptor, [missing], offset)):
                raise OSError(f"something else has cut {self.path} short")
            offset, missing = offset + count, missing[count:]
        return draws

    def finish(self, patches: Iterable[tuple[int, bytes]]) -> None:
        for offset, content in patches:
            self.write_at(offset, content)
        self.sync()

    def sync(self) -> None:
        os.fsync(self.descriptor)


class Checkpoints:
    """Saves the chains on a thread of its own, so that they need not wait for the disk.

    Leaving the context saves the last state that was noted, whatever the reason for leaving.
    """

    def __init__(self, file: DrawsFile) -> None:
        self.file, self.thread = file, ThreadPoolExecutor(1)
        self.saving: Future[None] | None = None
        self.unsaved: list[dict[str, Any]] | None = None
        self.due = 0.0

    def note(self, chains: Sequence[Chain]) -> None:
        """The chains are at rest, and all their draws are written."""
        self.unsaved = [chain.snapshot() for chain in chains]
        if time.monotonic() >= self.due:
            self.start_saving()

    def start_saving(self) -> None:
        if self.unsaved:
            self.wait()  # for a slow disk the chains do wait, or the checkpoint would fall behind
            self.saving, self.unsaved = self.thread.submit(self.save, self.unsaved), None
            self.due = time.monotonic() + CHECKPOINT_SECONDS

    def save(self, snapshots: Any) -> None:
        self.file.sync()
        write_document(self.file.path.with_name(CHECKPOINT), snapshots)

    def wait(self) -> None:
        if self.saving:
            self.saving.result()

    def __enter__(self) -> "Checkpoints":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, _: object, __: TracebackType | None
    ) -> None:
        with self.thread:
            # After a failed write, a second sync can report success for draws that were lost.
            if not (kind and issubclass(kind, OSError)):
                self.start_saving()
            self.wait()
