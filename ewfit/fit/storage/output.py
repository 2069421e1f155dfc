"""The output of a run: checks its name, resumes what is unfinished, and keeps what was there."""

import logging
import math
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from ewfit.errors import InputError
from ewfit.files.kinds import RESULT
from ewfit.files.writing import WriteError, cause_of, check_output, move_into_place, numbered
from ewfit.fit.posterior import Posterior
from ewfit.fit.sampling.sampler import Sampler, Start
from ewfit.fit.storage import unfinished
from ewfit.fit.storage.lock import exclusive
from ewfit.fit.storage.reader import Reader
from ewfit.fit.storage.record import FORMAT, problem_document, problem_from
from ewfit.fit.storage.unfinished import CHECKPOINT, DRAWS, SETTINGS, DrawsFile, unfinished_folder
from ewfit.fit.storage.writer import offsets_of
from ewfit.inputs.priors import parse_entry
from ewfit.inputs.problem import Problem
from ewfit.serialise import jsonable
from ewfit.stats.chains import Chain
from ewfit.stats.priors.joint import names_of
from ewfit.version import __version__

logger = logging.getLogger(__name__)

MOST_CHANGES = 5
OTHER_VERSION = "another version of ewfit began that run"


@contextmanager
def claimed(output: Path) -> Iterator[Callable[[], None]]:
    """Be the only run on this output, and explain what the file system refuses."""
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with exclusive(output) as check_still_held:
            yield check_still_held
    except KeyboardInterrupt:
        if (unfinished_folder(output) / CHECKPOINT).is_file():
            logger.info("The work so far is saved; the same command resumes it.")
        raise
    except (OSError, WriteError) as error:
        cause = error.cause if isinstance(error, WriteError) else cause_of(error)
        remedy = (
            "put that right and run the same command again, which resumes"
            if (unfinished_folder(output) / CHECKPOINT).is_file()
            else "put that right, or name another output with -o"
        )
        raise InputError(f"cannot write {output}: {cause}; {remedy}") from error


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


def listed(changes: list[str]) -> str:
    more = len(changes) - MOST_CHANGES
    return "; ".join([*changes[:MOST_CHANGES], *[f"and {more} more"] * (more > 0)])


def settings_of(start: Start) -> dict[str, Any]:
    settings = {
        "version": __version__,
        "format": FORMAT,
        "problem": problem_document(start.sampler.posterior.problem),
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
        if (settings["version"], settings.get("format")) != (__version__, FORMAT):
            return OTHER_VERSION
        earlier, problem = problem_from(settings["problem"]), posterior.problem
        if problem.seed == settings["seed"]:
            earlier = earlier.replace(seed=problem.seed)
        if changes := earlier.differences(problem):
            return listed(changes)
        checkpoint = unfinished.read_document(folder / CHECKPOINT)
        chains = [Chain.restore(chain_state(each)) for each in checkpoint]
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
    with DrawsFile(folder / DRAWS, sampler.layout, settings["offsets"], checkpoint) as file:
        if not file.is_intact():
            return "its draws are damaged"
    return Start(settings["seed"], sampler, chains)


def chain_state(saved: dict[str, Any]) -> dict[str, Any]:
    if "written" not in saved:
        raise LookupError("a chain has no checksums")
    return {key: each for key, each in saved.items() if key != "written"}


def draws_file(output: Path, start: Start) -> DrawsFile:
    """The file of the run that `resume_or_start` has made ready."""
    folder, layout = unfinished_folder(output), start.sampler.layout
    is_resumed = (folder / CHECKPOINT).exists()
    checkpoint = unfinished.read_document(folder / CHECKPOINT) if is_resumed else ()
    return DrawsFile(folder / DRAWS, layout, offsets_of(layout), checkpoint)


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
    # A job script that always says --force must not lose its run to an upgrade.
    if reason and (folder.is_file() or reason == OTHER_VERSION or not force):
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
    check_output(output, RESULT)  # a long run leaves time for another file to take the name
    changes = []
    if output.exists() and not force:
        with suppress(InputError, OSError):
            changes = Reader(output).record().problem.differences(problem)
    if kept := move_into_place(folder / DRAWS, output, keep_earlier=not force):
        since = f" Since that run, {listed(changes)}." if changes else ""
        logger.info("The earlier %s is kept as %s.%s", output, kept, since)
    unfinished.remove(folder)
