"""Reads a result file of any format up to this version's. Nothing in it is unpickled or run."""

import json
import sys
import threading
import weakref
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import h5py

from ewfit.arrays import Floats
from ewfit.errors import InputError, warn
from ewfit.files.writing import note_input
from ewfit.fit.prior_cuts import prior_cuts
from ewfit.fit.storage.draws import BURN_IN
from ewfit.fit.storage.record import (
    CHECKSUM,
    FORMAT,
    QUANTITY_FIELDS,
    ResultRecord,
    checksums_of,
    draws_name,
    problem_from,
)
from ewfit.fit.storage.unfinished import unfinished_folder, unfinished_output
from ewfit.fit.summary.values import Summary
from ewfit.physics.quantity import Quantity
from ewfit.stats.chains import Lengths

DOCUMENTS = ("problem", "measurements", "quantities", "statistics", "summary")
# Windows cannot rename or replace a file that is open, as the next run on its name must.
HOLDS_FILE_OPEN = sys.platform != "win32"


class Reader:
    """Keeps to the file that it opened, and never reads a later one that takes over its name.

    HDF5 is given a Python file, so that it takes no lock and shares no state with other readers.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.absolute, self.lock = path, path.absolute(), threading.Lock()
        self.identity = identity_of(path)
        self.handle = path.open("rb") if HOLDS_FILE_OPEN else None
        if self.handle:
            weakref.finalize(self, self.handle.close)

    @contextmanager
    def opened(self) -> Iterator[h5py.File]:
        if not self.handle and identity_of(self.absolute) != self.identity:
            raise InputError(f"{self.path} has been replaced since it was opened; open it again")
        try:
            with self.lock, ExitStack() as stack:
                handle = self.handle or stack.enter_context(self.absolute.open("rb"))
                yield stack.enter_context(h5py.File(handle, "r"))
        except InputError:
            raise
        except (OSError, LookupError, ValueError, TypeError, AttributeError, RuntimeError) as error:
            message = f"{self.path} is damaged or cut short; copy it again, or run its config again"
            raise InputError(message) from error

    def draws(self, lengths: Lengths, group: str, name: str) -> Floats:
        with self.opened() as file:
            file_format = int(file.attrs["ewfit_format"])
            dataset = file[group][draws_name(group, name, file_format)]
            chains, draws = dataset.shape
            fits = draws <= lengths.burn_in if group == BURN_IN else draws == lengths.draws
            if chains != lengths.chains or not fits or dataset.external or dataset.is_virtual:
                raise ValueError(f"{name} is not as the run wrote it")
            values = dataset[()]
            if file_format > 1 and checksums_of(values) != dataset.attrs[CHECKSUM].tolist():
                raise ValueError(f"the draws of {name} do not match their checksums")
            return values.astype(float, copy=False)

    def record(self) -> ResultRecord:
        from pydantic import TypeAdapter

        with self.opened() as file:
            check_format(self.path, file)
            found = {name: json.loads(text_of(file["ewfit"][name])) for name in DOCUMENTS}
            config = text_of(file["ewfit/config"])
            problem = problem_from(
                found["problem"] | {"data": found["measurements"], "config_text": config}
            )
            if "prior_cuts" not in found["summary"]:
                found["summary"]["prior_cuts"] = prior_cuts(problem.models)
            found["summary"].setdefault("theory", problem.theory)
            summary = TypeAdapter(Summary).validate_python(found["summary"])
            if int(file.attrs["seed"]) != summary.seed:
                raise ValueError("its two records of the seed differ")
            return ResultRecord(
                problem,
                summary.seed,
                {each["name"]: quantity_from(each) for each in found["quantities"]},
                {
                    each["name"]: (float(each["range"][0]), float(each["range"][1]))
                    for each in found["quantities"]
                    if each["range"]
                },
                tuple(found["statistics"]),
                summary,
            )


def identity_of(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_ino, path.stat().st_mtime_ns) if path.exists() else None


def text_of(dataset: h5py.Dataset) -> str:
    text = dataset.asstr()[()]
    if CHECKSUM in dataset.attrs and zlib.crc32(text.encode()) != dataset.attrs[CHECKSUM]:
        raise ValueError(f"{dataset.name} does not match its checksum")
    return text


def check_file(path: Path) -> None:
    if output := unfinished_output(path):
        raise InputError(f"the run of {output} has not finished; run its command again to resume")
    if not path.is_file():
        raise InputError(f"there is no result file {path}; run a config to make one")
    if not path.stat().st_size:
        raise InputError(f"{path} is empty; run its config again")
    if not h5py.is_hdf5(path):
        raise InputError(f"{path} is not an HDF5 file; give the result that a run wrote")


def check_format(path: Path, file: h5py.File) -> None:
    if "ewfit_calibration_format" in file.attrs:
        raise InputError(f"{path} is a calibration, not a fit; show it with ewfit plot roc")
    if "ewfit_format" not in file.attrs:
        raise InputError(f"{path} is not a result of ewfit; give the file that a run wrote")
    if (found := int(file.attrs["ewfit_format"])) > FORMAT:
        raise InputError(
            f"{path} has format {found}, which is newer than this version reads ({FORMAT}); "
            "upgrade ewfit"
        )


def quantity_from(stored: dict[str, Any]) -> Quantity:
    validity = {name: (float(low), float(high)) for name, (low, high) in stored["validity"].items()}
    fields: dict[str, Any] = {key: stored[key] for key in QUANTITY_FIELDS} | {"validity": validity}
    return Quantity(**fields)


def open_result(path: Path) -> tuple[Reader, ResultRecord]:
    """Warns if the file may not be the one that the user expects."""
    check_file(path)
    note_input(path)
    reader = Reader(path)
    record = reader.record()
    if unfinished_output(unfinished_folder(path)):
        warn(f"{path} is an earlier result; the run that is to replace it has not finished")
    return reader, record
