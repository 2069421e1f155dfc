"""Where independent tasks run: in this process, in local worker processes, or on a cluster."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, Protocol

from ewfit.errors import InputError
from ewfit.stats.chains import available_cores


class DaskCluster(Protocol):
    @property
    def scheduler_address(self) -> str: ...


class DaskClient(Protocol):
    def get_executor(self) -> Executor: ...


Scheduler = str | DaskCluster | DaskClient | Executor | None
"""Dask, by its scheduler's address or an object; an executor; or None for this machine."""

# A threaded BLAS would compete with the other workers, and its sums depend on the thread count.
ONE_BLAS_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
SAFE_PATH = "PYTHONSAFEPATH"


def executor_for(
    scheduler: Scheduler = None, threads: int | None = None
) -> AbstractContextManager[Executor]:
    """An executor for picklable tasks. Leaving the context abandons those that are unfinished.

    Without a scheduler, `threads` is the number of cores to use, by default all of them.
    """
    if isinstance(scheduler, Executor):
        return nullcontext(scheduler)
    if scheduler is not None:
        from ewfit.fit.parallel.cluster import cluster_executor

        return cluster_executor(scheduler)
    if threads is not None and threads < 1:
        raise InputError(f"threads must be at least 1, not {threads}")
    workers = threads or available_cores()
    return this_process() if workers == 1 else local_processes(workers)


class ImmediateExecutor(Executor):
    """Runs each task as it is submitted, so that Ctrl-C and a debugger reach it."""

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(function(*args, **kwargs))
        except Exception as error:
            future.set_exception(error)
        return future


@contextmanager
def this_process() -> Iterator[Executor]:
    import scipy.linalg  # noqa: F401  (it brings a BLAS of its own, which is to be limited too)
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield ImmediateExecutor()


@contextmanager
def local_processes(workers: int) -> Iterator[Executor]:
    """loky's workers, unlike the standard library's, do not run the user's script again."""
    from loky import ProcessPoolExecutor

    with without_working_folder():
        pool = ProcessPoolExecutor(
            workers, initializer=follow_parent, initargs=(os.getpid(),), env=ONE_BLAS_THREAD
        )
        try:
            yield pool
        except BrokenExecutor as error:
            raise InputError(
                "a worker process died, as happens when memory runs out or a plug-in crashes; "
                "run the command again to resume, with fewer --threads if memory is short"
            ) from error
        finally:
            pool.shutdown(kill_workers=True)


@contextmanager
def without_working_folder() -> Iterator[None]:
    """Keep the working folder off the import path of the processes that start meanwhile.

    loky starts them with ``python -m`` and ``-c``, which would run a ``random.py`` found there.
    Its own `env` argument does not reach its resource trackers.
    """
    before = os.environ.get(SAFE_PATH)
    os.environ[SAFE_PATH] = "1"
    try:
        yield
    finally:
        if before is None:
            os.environ.pop(SAFE_PATH, None)
        else:
            os.environ[SAFE_PATH] = before


def follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent process, and end when it does, even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
