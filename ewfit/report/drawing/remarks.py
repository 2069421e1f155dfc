"""What a figure says against its own content, for the commands that write it."""

import weakref
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.figure import Figure


class Remarks(NamedTuple):
    """`converged` covers every fit and refit that is drawn."""

    converged: bool = True
    warnings: tuple[str, ...] = ()


_remarks: weakref.WeakKeyDictionary[Figure, Remarks] = weakref.WeakKeyDictionary()


def remarks_of(figure: Figure) -> Remarks:
    return _remarks.get(figure, Remarks())


def add_remarks(figure: Figure, converged: bool, warnings: Sequence[str]) -> None:
    before = remarks_of(figure)
    together = tuple(dict.fromkeys([*before.warnings, *warnings]))
    _remarks[figure] = Remarks(before.converged and converged, together)
