"""How compiled code calls stages and updates, by address, and how it calls back into Python.

An exception cannot cross compiled code. One that is raised in a callback, or by a signal on the way
into it, is kept, and raised when the compiled code has returned.
"""

import ctypes
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import Any

import numpy as np

# A stage's record: its address, then the address and shape of its integers and of its reals.
RECORD_LENGTH = 7
C_STAGE = ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)
C_UPDATE = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int64, ctypes.c_int64)


def call_stage(address: int, table: int, n: int, record: int) -> None:
    """Call the stage at `address`."""
    C_STAGE(int(address))(table, n, record)


def call_update(address: int, rng: np.random.Generator) -> float:
    """Run the `BoundUpdate` at `address`."""
    raise NotImplementedError("only compiled code can call an update")


class Failure(threading.local):
    """What has been raised in this thread while compiled code was running."""

    error: BaseException | None = None


failure = Failure()
#: Set once there is a callback. Until then, calls of compiled code need no watching.
has_callbacks = threading.Event()


def raise_failure() -> None:
    """Raise what has been kept in this thread since the last call, if anything."""
    error, failure.error = failure.error, None
    if error is not None:
        raise error


def keep(error: BaseException) -> None:
    """Keep the first failure, unless a later one is an interruption."""
    if failure.error is None or not isinstance(error, Exception):
        failure.error = error


def keeping(handler: Callable[[int, FrameType | None], Any]) -> Callable[..., None]:
    """A signal's handler whose exception outlives a bare ``except:`` in a user's function."""

    def handle(number: int, frame: FrameType | None) -> None:
        try:
            handler(number, frame)
        except BaseException as error:
            keep(error)
            raise

    return handle


@contextmanager
def failures_raised() -> Iterator[None]:
    """Surrounds a call of compiled code, so that neither a failure nor Ctrl-C is lost in it."""

    def unraisable(lost: Any) -> None:
        """ctypes hands over what is raised before a callback has reached its own `try`."""
        if isinstance(lost.exc_value, Exception) and "ctypes callback" not in (lost.err_msg or ""):
            previous_hook(lost)
        else:
            keep(lost.exc_value)

    previous_hook = sys.unraisablehook
    try:
        with ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():  # no other gets signals
                stack.callback(setattr, sys, "unraisablehook", previous_hook)
                sys.unraisablehook = unraisable
                for number in (signal.SIGINT, signal.SIGTERM):
                    if callable(handler := signal.getsignal(number)):
                        stack.callback(signal.signal, number, handler)
                        signal.signal(number, keeping(handler))
            yield
    except SystemError as error:
        # Numba runs Python to convert arguments, and takes an interruption there for its own bug.
        cause: BaseException | None = error
        while isinstance(cause, SystemError):
            cause = cause.__cause__
        raise (cause if isinstance(cause, KeyboardInterrupt) else error) from None
    finally:
        raise_failure()
