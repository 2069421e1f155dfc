"""An executor on a dask.distributed cluster, whose workers are checked to run this very ewfit."""

import functools
import hashlib
import logging
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cloudpickle

from ewfit.errors import InputError
from ewfit.version import __version__

CONNECT_SECONDS = 4

logger = logging.getLogger(__name__)


@functools.cache
def code_version() -> str:
    """The version with a hash of the source, since two checkouts may share a version number."""
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parents[2].rglob("*.py")):
        digest.update(source.read_bytes())
    return f"{__version__} (source {digest.hexdigest()[:8]})"


def checked_task(call: Callable[[], Any]) -> Callable[[], tuple[str | None, Any]]:
    """A task that gives (None, result), or else (the worker's ewfit, None) if that is not ours.

    As a closure over text and bytes it is pickled by value, so it needs no ewfit to arrive: none
    on the scheduler, and not the right one on a worker, however late that joins.
    """
    expected, payload = code_version(), cloudpickle.dumps(call)

    def ewfit_task() -> tuple[str | None, Any]:
        import pickle

        try:
            from ewfit.fit.parallel.cluster import code_version
        except ImportError as error:
            return f"no ewfit that it can import ({error})", None
        if code_version() != expected:
            return f"ewfit {code_version()}", None
        return None, pickle.loads(payload)()

    return ewfit_task


class CheckedExecutor(Executor):
    """Passes tasks on as `checked_task`s."""

    def __init__(self, executor: Executor) -> None:
        self.executor = executor

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()

        def settle(remote: Future[tuple[str | None, Any]]) -> None:
            try:
                future.set_result(checked_result(*remote.result()))
            except BaseException as error:
                future.set_exception(error)

        task = checked_task(functools.partial(function, *args, **kwargs))
        self.executor.submit(task).add_done_callback(settle)
        return future


def checked_result(other_version: str | None, result: Any) -> Any:
    if other_version:
        raise InputError(
            f"a worker has {other_version}, but this is ewfit {code_version()}; "
            "install the same version everywhere, and restart the workers"
        )
    return result


def connect(address: str) -> Any:
    """A Dask client."""
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise InputError(
            "a scheduler needs dask.distributed, which is not installed; "
            "install ewfit's extra with: pip install 'ewfit[cluster]'"
        ) from None
    try:
        host, port = get_address_host_port(address)
    except (ValueError, NotImplementedError):
        host, port = "", 0
    if not (host and 0 < port < 2**16):
        raise InputError(
            f"{address!r} is not the address of a scheduler; write it as tcp://HOST:PORT, "
            "as dask scheduler prints it"
        )
    connection: Future[Any] = Future()

    def attempt() -> None:
        try:
            connection.set_result(Client(address, timeout=CONNECT_SECONDS, set_as_default=False))
        except Exception as error:
            connection.set_exception(error)

    # Dask's own timeout leaves out the greeting, for which it waits on another service for ever.
    threading.Thread(target=attempt, daemon=True).start()
    try:
        return connection.result(2 * CONNECT_SECONDS)
    except Exception as error:  # what answers decides which, so there is no list of them
        connection.add_done_callback(lambda late: late.exception() or late.result().close())
        raise InputError(
            f"no Dask scheduler answers at {address} ({str(error) or 'it stays silent'}); check "
            "the address that dask scheduler prints, or leave out --scheduler to run locally"
        ) from None


@contextmanager
def cluster_executor(address: str) -> Iterator[Executor]:
    client = connect(address)
    from distributed import KilledWorker
    from distributed.client import ClosedClientError

    try:
        if threads := sum(client.nthreads().values()):
            logger.info(f"Running on {threads} worker threads of {address}")
        else:
            logger.info(f"Waiting for workers to join {address}; start them with dask worker")
        yield CheckedExecutor(client.get_executor(pure=False))
    except KilledWorker as error:
        raise InputError(
            "several workers died on the same task, as happens when memory runs out or a plug-in "
            "crashes; see their logs, then run the command again to resume"
        ) from error
    except (CancelledError, ClosedClientError) as error:
        raise InputError(
            f"the scheduler at {address} went away or cancelled the tasks; "
            "run the command again to resume"
        ) from error
    finally:
        client.close()  # the scheduler then drops this client's tasks
