"""The result file: HDF5 that ArviZ and xarray open as it is. Nothing in it is ever executed."""

import itertools
import json
import logging
import os
from collections.abc import Iterable
from pathlib import Path

import h5py
import numpy as np
from pydantic import TypeAdapter

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.fit.result import BURN_IN, POSTERIOR, SAMPLE_STATS, Result
from ewfit.fit.summary import Summary
from ewfit.inputs.problem import Problem
from ewfit.physics.quantity import Quantity
from ewfit.serialise import jsonable
from ewfit.version import __version__

logger = logging.getLogger(__name__)

FORMAT = 1


def write_group(file: h5py.File, result: Result, name: str, members: Iterable[str]) -> None:
    group = file.create_group(name, track_order=True)
    for member in members:
        draws = result.read(name, member)
        dataset = group.create_dataset(member, data=draws)
        for axis, (dimension, size) in enumerate(zip(("chain", "draw"), draws.shape, strict=True)):
            if dimension not in group:
                group.create_dataset(dimension, data=np.arange(size)).make_scale(dimension)
            dataset.dims[axis].attach_scale(group[dimension])


def keep_earlier(path: Path) -> None:
    numbered = (path.with_stem(f"{path.stem}.{number}") for number in itertools.count(1))
    earlier = path.rename(next(each for each in numbered if not each.exists()))
    logger.info("The earlier %s is kept as %s.", path, earlier)


def write_result(result: Result, path: Path, force: bool) -> None:
    """Write under another name first, so that a partial file never passes for a result."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file for the output")
    fields = ("name", "tex", "unit", "description", "reference", "validity")
    documents = {
        "problem": result.problem.to_json(),
        "summary": result.summary,
        "quantities": [
            {key: getattr(q, key) for key in fields} for q in result.quantities.values()
        ],
        "ranges": result.ranges,
        "statistics": result.statistics,
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        with h5py.File(partial, "w", locking=False) as file:
            file.attrs.update(ewfit_format=FORMAT, ewfit_version=__version__, seed=str(result.seed))
            write_group(file, result, POSTERIOR, result.names)
            write_group(file, result, BURN_IN, result.names)
            write_group(file, result, SAMPLE_STATS, result.statistics)
            for name, document in documents.items():
                file[f"ewfit/{name}"] = json.dumps(jsonable(document, float))
            for name, values in result.tuning.items():
                file[f"ewfit/tuning/{name}"] = values
        if path.exists() and not force:
            keep_earlier(path)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def read_result(path: Path) -> Result:
    if not path.is_file():
        raise InputError(f"there is no result file {path}; run a config to make one")
    if not path.stat().st_size:
        raise InputError(f"{path} is empty; run its config again")
    if not h5py.is_hdf5(path):
        raise InputError(f"{path} is not an HDF5 file; give the result that a run wrote")
    try:
        file = h5py.File(path, "r", locking=False)
    except OSError as error:
        raise InputError(f"{path} is damaged or cut short; run its config again") from error
    if "ewfit_format" not in file.attrs:
        raise InputError(f"{path} is not a result of ewfit; give the file that a run wrote")
    if file.attrs["ewfit_format"] > FORMAT:
        raise InputError(f"{path} has a newer format than this version reads; upgrade ewfit")
    documents = {
        name: json.loads(file[f"ewfit/{name}"][()])
        for name in ("problem", "summary", "quantities", "ranges", "statistics")
    }

    def read(group: str, name: str) -> Floats:
        return file[group][name][()]

    return Result(
        Problem.from_json(documents["problem"]),
        int(file.attrs["seed"]),
        path,
        {name: np.asarray(values[()]) for name, values in file["ewfit/tuning"].items()},
        {each["name"]: Quantity(**each) for each in documents["quantities"]},
        {name: (low, high) for name, (low, high) in documents["ranges"].items()},
        tuple(documents["statistics"]),
        read,
        lambda _: TypeAdapter(Summary).validate_python(documents["summary"]),
    )
