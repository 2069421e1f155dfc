"""A run in progress, on disk: the folder OUTPUT.partial.

It holds the future result file with the draws so far, the settings, and a checkpoint of the chains.
Draws are only ever added to the first. The other two are replaced whole, and a checkpoint only
after its draws are on disk. So the folder is consistent whenever the process or the machine stops.
"""

import json
import os
import threading
import time
import zlib
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from types import TracebackType
from typing import Any, NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.files.kinds import UNFINISHED_SUFFIX
from ewfit.files.writing import SCRATCH_PREFIX, WriteError, replace_whole
from ewfit.fit.storage.draws import ChainStretch, Layout
from ewfit.stats.chains import Chain

DRAWS, SETTINGS, CHECKPOINT = "draws", "settings.json", "checkpoint.json"
CHECKPOINT_SECONDS = 0.5
ITEM = 8


def unfinished_folder(output: Path) -> Path:
    return Path(f"{output}{UNFINISHED_SUFFIX}")


def unfinished_output(path: Path) -> Path | None:
    """The output of an unfinished run, if `path` is part of that run or is still to be written."""
    folders = [path, path.parent] if path.exists() else [unfinished_folder(path)]
    for folder in folders:
        if folder.suffix == UNFINISHED_SUFFIX and (folder / DRAWS).is_file():
            return folder.with_suffix("")
    return None


def remove(folder: Path) -> None:
    """Only what a run puts there is deleted, and the checkpoint first."""
    own = [folder / name for name in (CHECKPOINT, SETTINGS, DRAWS)]
    for path in (*own, *folder.glob(f"{SCRATCH_PREFIX}*")):
        path.unlink(missing_ok=True)
    if not any(folder.iterdir()):
        folder.rmdir()


def write_document(path: Path, document: Any) -> None:
    replace_whole({path: json.dumps(document).encode()})


def read_document(path: Path) -> Any:
    return json.loads(path.read_bytes())


def end_of_draws(layout: Layout, offsets: Mapping[str, Mapping[str, int]]) -> int:
    return max(
        max(offsets[key].values()) + ITEM * group.shape[0] * group.shape[1]
        for key, group in layout.items()
    )


class Written(NamedTuple):
    """How many draws a chain has written to a group, and their checksum for each name."""

    draws: int
    checksums: Sequence[int]


class DrawsFile:
    """A `Store` that writes each array of draws at its final place in the result file.

    The checksums are of the draws as the chains made them, so they show any later damage.
    """

    def __init__(
        self,
        path: Path,
        layout: Layout,
        offsets: Mapping[str, Mapping[str, int]],
        checkpoint: Sequence[Mapping[str, Any]] = (),
    ):
        self.path, self.layout, self.offsets = path, layout, offsets
        self.written = {
            key: [Written(*chain["written"][key]) for chain in checkpoint]
            or [Written(0, [0] * len(group.names))] * group.shape[0]
            for key, group in layout.items()
        }
        path.touch()
        # One position under a lock, because Windows has no os.pwrite.
        self.file, self.lock = path.open("r+b", buffering=0), threading.Lock()

    def __enter__(self) -> "DrawsFile":
        return self

    def __exit__(self, *_: object) -> None:
        self.file.close()

    def clear_all_but_draws(self) -> None:
        """Undo what a run did if it was stopped while it finished the file."""
        first = min(min(each.values()) for each in self.offsets.values())
        self.file.truncate(end_of_draws(self.layout, self.offsets))
        self.write_at(0, bytes(first))

    def write_at(self, offset: int, content: bytes | memoryview) -> None:
        with self.lock:
            self.file.seek(offset)
            while len(content):
                content = content[os.write(self.file.fileno(), content) :]

    def write(self, piece: ChainStretch) -> None:
        """The pieces of one chain and group come in order."""
        skipped = ITEM * (piece.chain * self.layout[piece.group].shape[1] + piece.start)
        rows = [np.ascontiguousarray(row).data.cast("B") for row in piece.rows]
        for offset, row in zip(self.offsets[piece.group].values(), rows, strict=True):
            self.write_at(offset + skipped, row)
        before = self.written[piece.group][piece.chain]
        self.written[piece.group][piece.chain] = Written(
            piece.start + len(piece.rows[0]), list(map(zlib.crc32, rows, before.checksums))
        )

    def read(self, group: str, name: str) -> Floats:
        draws = np.empty(self.layout[group].shape)
        with self.path.open("rb") as file:
            file.seek(self.offsets[group][name])
            if file.readinto(draws.data) != draws.nbytes:
                raise OSError(f"something else has cut {self.path} short")
        return draws

    def checksums(self) -> dict[str, dict[str, list[int]]]:
        return {
            key: {
                name: [chain.checksums[index] for chain in self.written[key]]
                for index, name in enumerate(group.names)
            }
            for key, group in self.layout.items()
        }

    def is_intact(self) -> bool:
        """Whether the disk still has what was written."""
        return all(
            zlib.crc32(draws[: written.draws].data) == written.checksums[index]
            for key, group in self.layout.items()
            for index, name in enumerate(group.names)
            for draws, written in zip(self.read(key, name), self.written[key], strict=True)
        )

    def finish(self, patches: Iterable[tuple[int, bytes]]) -> None:
        for offset, content in patches:
            self.write_at(offset, content)
        self.sync()

    def sync(self) -> None:
        os.fsync(self.file.fileno())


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
        written = self.file.written
        self.unsaved = [
            chain.snapshot() | {"written": {key: each[index] for key, each in written.items()}}
            for index, chain in enumerate(chains)
        ]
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
            if not (kind and issubclass(kind, OSError | WriteError)):
                self.start_saving()
            self.wait()
