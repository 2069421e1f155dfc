"""Standard error: notices, warnings and the progress bar."""

import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ewfit.activity import displays
from ewfit.errors import EwfitWarning
from ewfit.report.typesetting.escaping import printable


def say(message: str) -> None:
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr, flush=True)


class NoticeHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def messages_on_stderr() -> Iterator[None]:
    """Show the package's notices, and each warning once, without Python's file and line."""
    shown = set()

    def show_warning(message: Warning | str, *_: object, **__: object) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            say(f"warning: {message}")

    logger, handler = logging.getLogger("ewfit"), NoticeHandler()
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", EwfitWarning)
            warnings.showwarning = show_warning
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float], None] | None]:
    """A `progress` argument for long work. There is no bar unless standard error is a terminal.

    Each `activity` within the work has a line below the bar, while it lasts.
    """
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress, TimeElapsedColumn

    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    bar = Progress(*columns, console=Console(file=sys.stderr, soft_wrap=True), transient=True)

    @contextmanager
    def line(text: str) -> Iterator[Callable[[float], None]]:
        """It pulses until it is told a share."""
        task = bar.add_task(escape(text), total=None)
        try:
            yield lambda share: bar.update(task, total=1.0, completed=share)
        finally:
            bar.remove_task(task)

    with bar:
        task = bar.add_task(escape(description), total=1.0)
        displays.append(line)
        try:
            yield lambda share: bar.update(task, completed=share)
        finally:
            displays.remove(line)
