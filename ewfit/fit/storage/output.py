"""The output of a run: checks its name, resumes what is unfinished, and keeps what was there."""

import itertools
import logging
import math
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from ewfit.errors import InputError
from ewfit.fit.posterior import Posterior
from ewfit.fit.sampling.sampler import Sampler, Start
from ewfit.fit.storage import unfinished
from ewfit.fit.storage.lock import exclusive
from ewfit.fit.storage.reader import read_result
from ewfit.fit.storage.unfinished import CHECKPOINT, DRAWS, SETTINGS, unfinished_folder
from ewfit.fit.storage.writer import offsets_of
from ewfit.inputs.priors import parse_entry
from ewfit.inputs.problem import Problem
from ewfit.serialise import jsonable
from ewfit.stats.chains import Chain
from ewfit.stats.priors.joint import names_of
from ewfit.version import __version__

logger = logging.getLogger(__name__)

INPUT_SUFFIXES = (".cfg", ".conf", ".csv", ".py", ".yaml", ".yml")
MOST_CHANGES = 5


def checked_output(path: Path) -> Path:
    """The file to write. A link stays a link, and leads to the new result."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file for the output")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not an ordinary file; name another for the output")
    if path.suffix.lower() in (*INPUT_SUFFIXES, unfinished.SUFFIX):
        raise InputError(f"a result is HDF5, not {path.suffix}; name it {path.with_suffix('.h5')}")
    return path.resolve() if path.is_symlink() else path


@contextmanager
def claimed(output: Path) -> Iterator[None]:
    """Be the only run on this output, and explain what the file system refuses."""
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with exclusive(output):
            yield
    except KeyboardInterrupt:
        if (unfinished_folder(output) / CHECKPOINT).is_file():
            logger.info("The work so far is saved; the same command resumes it.")
        raise
    except OSError as error:
        cause = "a file is in the way" if isinstance(error, FileExistsError) else error.strerror
        remedy = (
            "put that right and run the same command again, which resumes"
            if (unfinished_folder(output) / CHECKPOINT).is_file()
            else "put that right, or name another output with -o"
        )
        raise InputError(f"cannot write {output}: {cause or error}; {remedy}") from error


def check_priors(problem: Problem) -> None:
    """A file holds a prior as config text, so a user's own class could not be read back."""
    for key, prior in problem.priors.items():
        names = ", ".join(names_of(key))
        with suppress(InputError):
            if parse_entry(names, str(prior))[1] == prior:
                continue
        raise InputError(
            f"a result file cannot hold the prior of {names}, of the class {type(prior).__name__}; "
            "give its density as ewfit.Tabulated, or run the fit without an output"
        )


def numbered(output: Path) -> Path:
    """The first free name for an earlier result or an unfinished run."""
    names = (output.with_stem(f"{output.stem}.{number}") for number in itertools.count(1))
    return next(each for each in names if not (each.exists() or unfinished_folder(each).exists()))


def listed(changes: list[str]) -> str:
    more = len(changes) - MOST_CHANGES
    return "; ".join([*changes[:MOST_CHANGES], *[f"and {more} more"] * (more > 0)])


def settings_of(start: Start) -> dict[str, Any]:
    settings = {
        "version": __version__,
        "problem": start.sampler.posterior.problem.to_json(),
        "seed": start.seed,
        "tuning": start.sampler.tuning,
        "fingerprint": start.sampler.fingerprint,
        "offsets": offsets_of(start.sampler.layout),
    }
    return jsonable(settings, non_finite=float)


def resumption(folder: Path, posterior: Posterior) -> Start | str:
    """The run in this folder, or the reason why it cannot go on."""
    try:
        settings = unfinished.read_document(folder / SETTINGS)
        if settings["version"] != __version__:
            return f"ewfit changes from version {settings['version']} to {__version__}"
        earlier, problem = Problem.from_json(settings["problem"]), posterior.problem
        if problem.seed == settings["seed"]:
            earlier = earlier.replace(seed=problem.seed)
        if changes := earlier.differences(problem):
            return listed(changes)
        chains = list(map(Chain.restore, unfinished.read_document(folder / CHECKPOINT)))
        size = (folder / DRAWS).stat().st_size
    except (FileNotFoundError, NotADirectoryError, LookupError, TypeError, ValueError):
        return "its checkpoint is damaged"
    sampler = Sampler(posterior, settings["tuning"])
    before, now = settings["fingerprint"], sampler.fingerprint
    # Another processor may round differently.
    if len(before) != len(now) or not np.allclose(before, now, 1e-8, 1e-12, equal_nan=True):
        return "the model's predictions have changed, as when a plug-in imports an edited file"
    if settings["offsets"] != offsets_of(sampler.layout):
        return "the version of HDF5 has changed"
    if size < unfinished.end_of_draws(sampler.layout, settings["offsets"]):
        return "its draws are cut short"
    return Start(settings["seed"], sampler, chains)


def check_space(output: Path, start: Start) -> None:
    lengths = start.sampler.lengths
    groups = start.sampler.layout.values()
    size = sum(unfinished.ITEM * len(group.names) * math.prod(group.shape) for group in groups)
    needed = size * (1 - start.chains[0].drawn / lengths.draws)
    disk = shutil.disk_usage(output.parent)
    if disk.total and needed > disk.free:
        raise InputError(
            f"{output} needs {needed / 1e6:,.0f} MB more, and its disk has {disk.free / 1e6:,.0f} "
            "MB free; make room, or ask for fewer draws and use thin for a longer run"
        )


def resume_or_start(output: Path, posterior: Posterior, force: bool) -> Start:
    """Leaves the folder of the unfinished run ready for the next round."""
    check_priors(posterior.problem)
    folder, reason = unfinished_folder(output), None
    # Without both files, the last run had either hardly begun or finished already.
    if folder.is_file() or all((folder / name).exists() for name in (CHECKPOINT, DRAWS)):
        reason = found = resumption(folder, posterior)
        if isinstance(found, Start):
            check_space(output, found)
            drawn, draws = found.chains[0].drawn, posterior.problem.lengths.draws
            logger.info(f"Resuming from {drawn:,} of {draws:,} draws per chain.")
            return found
    start = Start.afresh(posterior)
    if reason and (folder.is_file() or not force):
        check_space(output, start)
        kept = folder.rename(unfinished_folder(numbered(output)))
        logger.info("Starting afresh, as %s. The unfinished run is kept as %s.", reason, kept)
    else:
        if reason:
            logger.info("Starting afresh, as %s.", reason)
        if folder.exists():
            unfinished.remove(folder)
        check_space(output, start)
    folder.mkdir(exist_ok=True)
    unfinished.write_document(folder / SETTINGS, settings_of(start))
    return start


def publish(output: Path, problem: Problem, force: bool) -> None:
    """Give the finished file its name. Until now, an earlier result has been left alone."""
    folder = unfinished_folder(output)
    if output.exists() and not force:
        changes = []
        with suppress(InputError, OSError):
            changes = read_result(output).problem.differences(problem)
        kept = output.rename(numbered(output))
        since = f" Since that run, {listed(changes)}." if changes else ""
        logger.info("The earlier %s is kept as %s.%s", output, kept, since)
    (folder / DRAWS).replace(output)
    unfinished.remove(folder)
