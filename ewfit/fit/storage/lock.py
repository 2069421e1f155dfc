"""Lets only one run at a time write an output."""

import errno
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, SoftFileLease, Timeout

from ewfit.errors import InputError, Location

# What Lustre, NFS and others answer when they are mounted without locks.
NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP)
LEASE_SECONDS = 15.0
HEARTBEAT_SECONDS = 0.25


@contextmanager
def exclusive(output: Path) -> Iterator[Callable[[], None]]:
    """Refuse if another run is writing `output`. A run that was killed does not count.

    Gives a function that raises if this run was suspended for so long that another took over.
    """
    with ExitStack() as stack:
        try:
            take_lock(Path(f"{output}.lock"), stack)
            # NFS mounted with nolock grants a lock that other nodes do not see: see nfs(5).
            lease = take_lease(Path(f"{output}.lease"), stack)
        except Timeout:
            message = "another run is writing this file; wait for it, or name another with -o"
            raise InputError(message, Location(str(output))) from None

        def check_still_held() -> None:
            if lease.compromise and lease.compromise.reason != "refresh-failed":
                raise OSError("another run has taken it over")

        yield check_still_held


def take_lock(path: Path, stack: ExitStack) -> None:
    """The operating system's lock, which ends with its process, where there is one."""
    try:
        stack.enter_context(FileLock(path, blocking=False, fallback_to_soft=False))
    except OSError as error:
        if error.errno not in NO_LOCKS:
            raise
    stack.callback(remove_lock_file, path)


def remove_lock_file(path: Path) -> None:
    """Windows refuses while the file is open, and there filelock removes it."""
    with suppress(FileNotFoundError, PermissionError):
        path.unlink()


def take_lease(path: Path, stack: ExitStack) -> SoftFileLease:
    """A file that its holder keeps touching. Once that stops, it passes to the next run."""
    lease = SoftFileLease(
        path, lease_duration=LEASE_SECONDS, heartbeat_interval=HEARTBEAT_SECONDS, timeout=1
    )
    beats = set()
    for _ in range(int(2 * LEASE_SECONDS)):
        with suppress(FileNotFoundError):
            beats.add(path.stat().st_mtime_ns)
        if len(beats) > 1:
            break
        with suppress(Timeout):
            stack.enter_context(lease)
            return lease
    raise Timeout(str(path))
