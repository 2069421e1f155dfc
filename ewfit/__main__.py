"""The process behind ``ewfit`` and ``python -m ewfit``."""

import gc
import sys

from ewfit.cli.interruption import Watchdog


def command() -> int:
    """Run the command line, with the settings that only a process of its own may make."""
    # Searching the imported modules for garbage, as they load and again at exit, would take a
    # quarter of a default run.
    gc.set_threshold(500_000, 10, 100)
    # Once it has freed so large a block, glibc reuses its memory for all smaller arrays instead of
    # asking the system for fresh pages: see M_MMAP_THRESHOLD in mallopt(3).
    bytes(31 * 2**20)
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
