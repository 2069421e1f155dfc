"""What a long call is busy with, for whoever shows progress."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

Progress = Callable[[float], None]

#: Each is given a description, and shows it and the share done for as long as its context lasts.
displays: list[Callable[[str], AbstractContextManager[Progress]]] = []


@contextmanager
def activity(description: str) -> Iterator[Progress]:
    """Surrounds one part of the work, which may report the share of it that is done."""
    with ExitStack() as stack:
        shown = [stack.enter_context(display(description)) for display in displays]

        def report(share: float) -> None:
            for each in shown:
                each(share)

        yield report
