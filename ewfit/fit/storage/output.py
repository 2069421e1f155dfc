"""The output of a run: claims its name, and keeps what was there."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ewfit.errors import InputError
from ewfit.files.kinds import RESULT
from ewfit.files.writing import WriteError, cause_of, check_output, move_into_place
from ewfit.fit.storage import unfinished
from ewfit.fit.storage.lock import exclusive
from ewfit.fit.storage.reader import Reader
from ewfit.fit.storage.unfinished import CHECKPOINT, DRAWS, unfinished_folder
from ewfit.inputs.priors import parse_entry
from ewfit.inputs.problem import Problem
from ewfit.stats.priors.joint import names_of

logger = logging.getLogger(__name__)

MOST_CHANGES = 5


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
