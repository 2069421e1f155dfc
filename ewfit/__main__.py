"""The process behind ``ewfit`` and ``python -m ewfit``."""

import gc
import signal
import sys

# What a shell reports for SIGTERM.
TERMINATED = 143
GRACE_SECONDS = 20


def command() -> int:
    """Run the command line, with the settings that only a process of its own may make."""
    # Searching the imported modules for garbage, as they load and again at exit, would take a
    # quarter of a default run.
    gc.set_threshold(100_000, 50, 100)
    from ewfit.cli.main import main

    was_terminated = False

    def terminate(*_: object) -> None:
        """Stop as for Ctrl-C, which saves the work so far. The alarm ends a process that hangs."""
        nonlocal was_terminated
        was_terminated = True
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.alarm(GRACE_SECONDS)
        raise KeyboardInterrupt

    signal.signal(signal.SIGTERM, terminate)
    status = main()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.freeze()
    return TERMINATED if was_terminated and status else status


if __name__ == "__main__":
    sys.exit(command())
