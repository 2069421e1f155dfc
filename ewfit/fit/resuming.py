"""Goes on with an unfinished run if it is still the same fit, or else starts afresh."""

import logging
import math
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from ewfit.errors import InputError
from ewfit.files.writing import numbered
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.sampling.sampler import Sampler, Start
from ewfit.fit.single_point import start_of
from ewfit.fit.storage import unfinished
from ewfit.fit.storage.output import check_priors, listed
from ewfit.fit.storage.record import FORMAT, problem_document, problem_from
from ewfit.fit.storage.unfinished import CHECKPOINT, DRAWS, SETTINGS, DrawsFile, unfinished_folder
from ewfit.fit.storage.writer import offsets_of
from ewfit.serialise import jsonable
from ewfit.stats.chains import Chain
from ewfit.version import __version__

logger = logging.getLogger(__name__)

OTHER_VERSION = "another version of ewfit began that run"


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
    if not posterior.names:
        return "it has only one draw"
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
    start = start_of(posterior)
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
