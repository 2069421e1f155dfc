"""Tasks that run only on a worker with this very ewfit, and this version of Python."""

import functools
import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any

import cloudpickle

from ewfit.compiled.cache import source_digest
from ewfit.errors import InputError
from ewfit.version import __version__

# The check travels as text. Pickled code would crash a worker on another Python, and a reference
# to a function would fail on a scheduler without ewfit. It gives (None, result), or else
# (what the worker has, None).
CHECK = """
def run_checked():
    import pickle, sys

    if (python := "Python {}.{}".format(*sys.version_info)) != expected_python:
        return python, None
    try:
        from ewfit.fit.parallel.checked_tasks import code_version
    except ImportError as error:
        return f"no ewfit of this version that it can import ({error})", None
    if code_version() != expected_code:
        return f"ewfit {code_version()}", None
    return None, pickle.loads(payload)()
"""
PYTHON = "Python {}.{}".format(*sys.version_info)


def code_version() -> str:
    """The version with a hash of the source, since two checkouts may share a version number."""
    return f"{__version__} (source {source_digest()[:8]})"


def checked_task(call: Callable[[], Any]) -> Callable[[], tuple[str | None, Any]]:
    """Every task makes the check, since a worker may join at any time."""
    variables = {
        "check": CHECK,
        "expected_python": PYTHON,
        "expected_code": code_version(),
        "payload": cloudpickle.dumps(call),
    }
    return functools.partial(eval, "exec(check, globals()) or run_checked()", variables)


def checked_result(on_worker: str | None, result: Any) -> Any:
    if on_worker:
        raise InputError(
            f"a worker has {on_worker}, but this is ewfit {code_version()} on {PYTHON}; "
            "install the same versions everywhere, and restart the workers"
        )
    return result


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
