"""Reads a result file of any format up to this version's. Nothing in it is unpickled or run."""

import json
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py

from ewfit.arrays import Floats
from ewfit.errors import InputError, warn
from ewfit.fit.result import Result
from ewfit.fit.storage.draws import BURN_IN
from ewfit.fit.storage.unfinished import unfinished_folder, unfinished_output
from ewfit.fit.storage.writer import FORMAT, QUANTITY_FIELDS, dataset_name
from ewfit.fit.summary.values import Summary
from ewfit.inputs.problem import Problem
from ewfit.physics.quantity import Quantity
from ewfit.stats.chains import Lengths

DOCUMENTS = ("problem", "measurements", "quantities", "statistics", "summary")


class Reader:
    """Keeps to the file that it opened, even if a later run takes over its name.

    HDF5 is given a Python file, so that it takes no lock and shares no state with other readers.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.handle, self.lock = path, path.open("rb"), threading.Lock()
        weakref.finalize(self, self.handle.close)

    @contextmanager
    def opened(self) -> Iterator[h5py.File]:
        try:
            with self.lock, h5py.File(self.handle, "r") as file:
                yield file
        except InputError:
            raise
        except (OSError, LookupError, ValueError, TypeError, AttributeError, RuntimeError) as error:
            message = f"{self.path} is damaged or cut short; copy it again, or run its config again"
            raise InputError(message) from error

    def draws(self, lengths: Lengths, group: str, name: str) -> Floats:
        with self.opened() as file:
            dataset = file[group][dataset_name(name)]
            chains, draws = dataset.shape
            fits = draws <= lengths.burn_in if group == BURN_IN else draws == lengths.draws
            if chains != lengths.chains or not fits or dataset.external or dataset.is_virtual:
                raise ValueError(f"{name} is not as the run wrote it")
            return dataset.astype(float)[()]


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


def read_result(path: Path) -> Result:
    from pydantic import TypeAdapter

    check_file(path)
    reader = Reader(path)
    with reader.opened() as file:
        check_format(path, file)
        found = {name: json.loads(file["ewfit"][name][()]) for name in DOCUMENTS}
        config = file["ewfit/config"].asstr()[()]
        problem = Problem.from_json(
            found["problem"] | {"data": found["measurements"], "config_text": config}
        )
        summary = TypeAdapter(Summary).validate_python(found["summary"])
        return Result(
            problem,
            int(file.attrs["seed"]),
            path,
            {each["name"]: quantity_from(each) for each in found["quantities"]},
            {
                each["name"]: (float(each["range"][0]), float(each["range"][1]))
                for each in found["quantities"]
                if each["range"]
            },
            tuple(found["statistics"]),
            lambda group, name: reader.draws(problem.lengths, group, name),
            lambda _: summary,
        )


def open_result(path: Path) -> Result:
    """`read_result`, with a warning if the file may not be the one that the user expects."""
    result = read_result(path)
    if unfinished_output(unfinished_folder(path)):
        warn(f"{path} is an earlier result; the run that is to replace it has not finished")
    return result
