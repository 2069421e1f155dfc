"""An executor on a dask.distributed cluster."""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from ewfit.errors import InputError
from ewfit.fit.parallel.checked_tasks import CheckedExecutor

CONNECT_SECONDS = 4
WATCH_SECONDS = 2.0
# The first with ClosedClientError. The extra in pyproject.toml has the same floor.
OLDEST_DISTRIBUTED = "2025.4.1"

logger = logging.getLogger(__name__)


def connect(address: str) -> Any:
    """A Dask client."""
    from distributed import Client
    from distributed.comm.addressing import get_address_host_port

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


def client_for(scheduler: Any, stack: ExitStack) -> Any:
    """The client of an address or a cluster, which closes with the stack, or the caller's own."""
    from distributed import Client
    from distributed.deploy import Cluster

    if isinstance(scheduler, Client):
        return scheduler
    if isinstance(scheduler, Cluster):
        client = Client(scheduler, set_as_default=False)  # this takes over its TLS settings
    elif isinstance(scheduler, str):
        client = connect(scheduler)
    else:
        raise InputError(
            "scheduler takes an address, a Dask cluster or client, or a concurrent.futures "
            f"executor, not a {type(scheduler).__name__}"
        )
    stack.callback(client.close)
    return client


def watch_workers(client: Any, finished: threading.Event) -> None:
    """Say when there is no worker, since Dask then waits for ever, in silence."""
    from distributed.client import ClosedClientError

    address, before = client.scheduler.address, None
    # The tasks themselves report a scheduler that has gone.
    with suppress(OSError, CancelledError, ClosedClientError):
        while not finished.is_set():
            threads = sum(client.nthreads().values())
            if threads and not before:
                logger.info(f"Running on {threads} worker threads of {address}")
            elif not threads and before is None:
                logger.warning(f"Waiting for workers to join {address}")
            elif not threads and before:
                logger.warning(
                    f"No worker is left at {address}, as when batch jobs reach their time limit. "
                    "Waiting for new ones; if you stop, the same command resumes."
                )
            before = threads
            finished.wait(WATCH_SECONDS)


@contextmanager
def cluster_executor(scheduler: Any) -> Iterator[Executor]:
    try:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError
    except ImportError:
        raise InputError(
            f"a scheduler needs dask.distributed {OLDEST_DISTRIBUTED} or later; "
            "install it with: pip install 'ewfit[cluster]'"
        ) from None

    with ExitStack() as stack:
        client, finished = client_for(scheduler, stack), threading.Event()
        address = client.scheduler.address
        threading.Thread(target=watch_workers, args=(client, finished), daemon=True).start()
        stack.callback(finished.set)
        executor = client.get_executor(pure=False)
        if client is scheduler:  # closing a client of our own drops its tasks
            stack.callback(executor.shutdown, wait=False)
        try:
            yield CheckedExecutor(executor)
        except KilledWorker as error:
            raise InputError(
                "several workers died on the same task, as happens when memory or a job's time "
                "runs out, or a plug-in crashes; see their logs, then run the command again to "
                "resume"
            ) from error
        except (CancelledError, ClosedClientError) as error:
            raise InputError(
                f"the scheduler at {address} went away or cancelled the tasks; "
                "run the command again to resume"
            ) from error
