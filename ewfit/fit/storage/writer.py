"""Writes the result file, which docs/result-file.md defines.

HDF5 is not crash-safe, so its library never writes to disk here. It lays the file out in memory,
with room for the draws; a run streams them into that room, and adds the rest when it has finished.
"""

import io
import json
import zlib
from collections.abc import Iterator
from typing import Any

import h5py
import numpy as np

from ewfit.fit.storage.draws import SAMPLE_STATS, Layout
from ewfit.fit.storage.record import (
    CHECKSUM,
    FORMAT,
    QUANTITY_FIELDS,
    ResultRecord,
    draws_name,
    problem_document,
)
from ewfit.serialise import jsonable
from ewfit.version import __version__

DIMENSIONS = ("chain", "draw")
NUMBERS_AT_ONCE = 2**20

Offsets = dict[str, dict[str, int]]
"""The first byte of each array of draws, by group and name."""
Checksums = dict[str, dict[str, list[int]]]
"""Of each chain, by group and name."""
Patch = tuple[int, bytes]
"""Bytes, and their place in the file."""


class Patches(io.RawIOBase):
    """A file in memory that holds only what is written to it, however large its gaps are."""

    def __init__(self) -> None:
        self.written: list[Patch] = []
        self.position = self.size = 0

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.position = offset + (0, self.position, self.size)[whence]
        return self.position

    def truncate(self, size: int | None = None) -> int:
        self.size = self.position if size is None else size
        return self.size

    def write(self, buffer: Any) -> int:
        content = bytes(buffer)
        self.written.append((self.position, content))
        self.position += len(content)
        self.size = max(self.size, self.position)
        return len(content)

    def readinto(self, buffer: Any) -> int:
        target = memoryview(buffer).cast("B")
        target[:] = bytes(len(target))
        for offset, content in self.written:
            shift = offset - self.position
            first, last = max(shift, 0), min(shift + len(content), len(target))
            if first < last:
                target[first:last] = content[first - shift : last - shift]
        self.position += len(target)
        return len(target)


def storable(text: str) -> str:
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()


def reserve(group: h5py.Group, name: str, shape: tuple[int, ...], dtype: str) -> int:
    """Add a dataset without writing it, and return the place of its first byte."""
    options = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    options.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
    options.set_fill_time(h5py.h5d.FILL_TIME_NEVER)
    options.set_obj_track_times(False)
    links = h5py.h5p.create(h5py.h5p.LINK_CREATE)
    links.set_char_encoding(h5py.h5t.CSET_UTF8)
    kind, space = h5py.h5t.py_create(dtype), h5py.h5s.create_simple(shape)
    dataset = h5py.h5d.create(group.id, name.encode(), kind, space, dcpl=options, lcpl=links)
    return int(dataset.get_offset())


def reserve_draws(file: h5py.File, layout: Layout) -> Offsets:
    """This comes first in a file, so that nothing else can move the draws."""
    offsets = {}
    for key, group in layout.items():
        parent = file.create_group(key, track_order=True)
        offsets[key] = {
            name: reserve(parent, draws_name(key, name), group.shape, "=f8") for name in group.names
        }
    return offsets


def offsets_of(layout: Layout) -> Offsets:
    with h5py.File(Patches(), "w") as file:
        return reserve_draws(file, layout)


def documents(record: ResultRecord) -> dict[str, Any]:
    problem = problem_document(record.problem)
    del problem["config_text"]
    return {
        "measurements": problem.pop("data"),
        "problem": problem,
        "quantities": [
            {key: getattr(quantity, key) for key in QUANTITY_FIELDS}
            | {"range": record.ranges.get(name)}
            for name, quantity in record.quantities.items()
        ],
        "statistics": record.statistics,
        "summary": record.summary,
    }


def all_but_draws(record: ResultRecord, layout: Layout, checksums: Checksums) -> Iterator[Patch]:
    """What turns the draws, at the `offsets_of` their layout, into a result file.

    The last patch is at the start of the file. Without it no program takes the file for HDF5.
    """
    image, counters = Patches(), []
    with h5py.File(image, "w") as file:
        reserve_draws(file, layout)
        for key, group in layout.items():
            parent = file[key]
            parent.attrs.update(inference_library="ewfit", inference_library_version=__version__)
            for dimension, size in zip(DIMENSIONS, group.shape, strict=True):
                counters.append((reserve(parent, dimension, (size,), "=i8"), size))
                parent[dimension].make_scale(dimension)
            scales = [parent[dimension].id for dimension in DIMENSIONS]
            for name in group.names:
                dataset = parent[draws_name(key, name)]
                dataset.attrs[CHECKSUM] = np.array(checksums[key][name], np.uint32)
                for axis, scale in enumerate(scales):
                    h5py.h5ds.attach_scale(dataset.id, scale, axis)
                if key != SAMPLE_STATS and (unit := record.quantities[name].unit):
                    dataset.attrs["units"] = storable(unit)
        file.attrs.update(
            ewfit_format=FORMAT,
            ewfit_version=__version__,
            seed=record.seed,
            converged=int(record.summary.converged),
        )
        texts = {"config": storable(record.problem.config_text)} | {
            name: json.dumps(jsonable(document, non_finite=str))
            for name, document in documents(record).items()
        }
        for name, text in texts.items():
            file[f"ewfit/{name}"] = text
            file[f"ewfit/{name}"].attrs[CHECKSUM] = np.uint32(zlib.crc32(text.encode()))

    for offset, size in counters:
        for first in range(0, size, NUMBERS_AT_ONCE):
            numbers = np.arange(first, min(first + NUMBERS_AT_ONCE, size), dtype=np.int64)
            yield offset + numbers.itemsize * first, numbers.tobytes()
    end = max(offset + len(content) for offset, content in image.written)
    yield end, bytes(max(0, image.size - end))
    yield from (patch for patch in image.written if patch[0] > 0)
    yield next(patch for patch in reversed(image.written) if patch[0] == 0)
