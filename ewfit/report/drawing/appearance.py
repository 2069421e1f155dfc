"""What a user may choose of the figures that a command draws."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from ewfit.errors import Location, unknown_name

# In inches: one column and the full text of a Physical Review page.
COLUMN, PAGE = 3.375, 7.0
AXES = ("x", "y")


@dataclass
class Appearance:
    """`ranges` and `axis_labels` go by a quantity's name, or by ``x`` and ``y`` for any axis."""

    column: float = COLUMN
    """In inches. A wide figure takes two, and the gap between them."""
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    axis_labels: Mapping[str, str] = field(default_factory=dict)
    colours: Mapping[str, str] = field(default_factory=dict)
    """By the label or name of a result or a collider."""
    palette: Sequence[str] = ()
    """For the other series, in turn."""
    series: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The name and the collider of each result, by its label. Each keeps its place's colour."""
    quantities: dict[str, str] = field(default_factory=dict, init=False)
    """The name behind each label of an axis that has been drawn."""
    drawn: dict[str, None] = field(default_factory=dict, init=False)
    """The names of the series that have been drawn."""

    def width(self, usual: float) -> float:
        """Of a figure that is usually this wide."""
        return self.column if usual == COLUMN else 2 * self.column + PAGE - 2 * COLUMN

    def range_of(self, name: str, axis: str) -> tuple[float, float] | None:
        return self.ranges.get(name) or self.ranges.get(axis)

    def refuse_unused(self) -> None:
        """A choice that matches nothing that was drawn is a slip, and not to be passed over."""
        axes = list(dict.fromkeys([*self.quantities.values(), *AXES]))
        for flag, kind, chosen, known in (
            ("--range", "axis", self.ranges, axes),
            ("--axis-label", "axis", self.axis_labels, axes),
            ("--colour", "result or collider", self.colours, list(self.drawn)),
        ):
            for name in chosen:
                if name not in known:
                    raise unknown_name(kind, name, known, Location(flag))


_chosen: ContextVar[Appearance | None] = ContextVar("appearance", default=None)


def appearance() -> Appearance:
    return _chosen.get() or Appearance()


@contextmanager
def appearing(chosen: Appearance) -> Iterator[None]:
    """The figures that are drawn within it follow these choices."""
    token = _chosen.set(chosen)
    try:
        yield
    finally:
        _chosen.reset(token)
