"""The options of the theory, which are keys of a config's ``[theory]`` section."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from ewfit.errors import InputError
from ewfit.physics.options import option_names, read_options

# In GeV: five times the theory error of mW. Anything larger is a slip, such as a value in MeV.
LARGEST_SHIFT = 0.02


@dataclass(frozen=True)
class Theory:
    """A default must mean what results meant before the option existed: they do not store it."""

    R_l: Literal["massless", "averaged"] = "massless"
    """LEP's is for a massless lepton; HEPfit averages over the three flavours."""
    formulas: Literal["published", "griffin"] = "published"
    """The published fits to the two-loop results, or a fit to the output of GRIFFIN."""
    scheme: Literal["alpha", "mW"] = "alpha"
    """The input beside G_F and mZ. In the mW scheme, dalpha_had5 is predicted."""
    mW_three_loop: float = 0.0
    """In GeV: what the terms of arXiv:2603.06571, which both sets of formulas lack, add to mW."""

    def __post_init__(self) -> None:
        if not 0 <= self.mW_three_loop <= LARGEST_SHIFT:
            raise InputError(
                f"mW_three_loop = {self.mW_three_loop:g} is outside 0 to {LARGEST_SHIFT:g} GeV; "
                "these terms raise mW by somewhat more than 3 MeV, which is mW_three_loop = 0.003"
            )

    @property
    def description(self) -> str:
        shift = f", mW raised by {1000 * self.mW_three_loop:g} MeV" * bool(self.mW_three_loop)
        return f"{self.formulas} formulas, {self.scheme} scheme{shift}"

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Theory":
        """From those entries of a stored problem that are options."""
        return read_options(cls, {key: stored[key] for key in option_names(cls) if key in stored})
