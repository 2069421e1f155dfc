"""The options of the theory, which are keys of a config's ``[theory]`` section."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from ewfit.physics.options import option_names, read_options


@dataclass(frozen=True)
class Theory:
    """A default must mean what results meant before the option existed: they do not store it."""

    R_l: Literal["massless", "averaged"] = "massless"
    """LEP's is for a massless lepton; HEPfit averages over the three flavours."""

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Theory":
        """From those entries of a stored problem that are options."""
        return read_options(cls, {key: stored[key] for key in option_names(cls) if key in stored})
