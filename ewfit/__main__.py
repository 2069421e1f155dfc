"""The process behind ``ewfit`` and ``python -m ewfit``."""

import gc
import sys

from ewfit.cli.interruption import Watchdog


def command() -> int:
    """Run the command line, with the settings that only a process of its own may make."""
    # Searching the imported modules for garbage, as they load and again at exit, would take a
    # quarter of a default run.
    gc.set_threshold(100_000, 50, 100)
    watchdog = Watchdog()
    try:
        from ewfit.cli.main import main

        status = main()
        gc.freeze()
    except BaseException:
        # A library that is interrupted, above all as it is imported, may raise something else.
        if watchdog.status is None:
            raise
    return watchdog.status or status


if __name__ == "__main__":
    sys.exit(command())
