"""What is known about a named quantity, apart from its value."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Quantity:
    """An observable or a parameter. `tex` is valid in LaTeX and in mathtext, without dollars."""

    name: str
    tex: str = ""
    unit: str = ""
    description: str = ""
    reference: str = ""
    """The papers behind its formula, separated by semicolons."""
    validity: Mapping[str, tuple[float, float]] = field(default_factory=dict, hash=False)
    """The range of each input over which its formula can be trusted."""


@dataclass(frozen=True, kw_only=True)
class Parameter(Quantity):
    """A quantity that predictions depend on. It has no value outside `low` to `high`."""

    default: float = 0.0
    """Today's central value, or the Standard Model's."""
    low: float = float("-inf")
    high: float = float("inf")
    has_sm_value: bool = True
    """False if the default is only an example, as that of a new particle's mass is."""
    unsupported: str = ""
    """If the formulas end at `low` and `high` though the physics goes on: what they cover."""

    @property
    def beyond_range(self) -> str:
        """What a value outside the range is, in words."""
        return f"unsupported ({self.unsupported})" if self.unsupported else "unphysical"
