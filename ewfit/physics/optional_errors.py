"""Theory errors that a model has only if they are listed, as few fits measure what they shift."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from ewfit.physics.quantity import Parameter


class OptionalError(NamedTuple):
    """The observables that it is added to, as a pattern, and the widths of its Gaussian."""

    observables: str
    tex: str
    present: float
    future: float


# The weak charges' are those of arXiv:2107.13569 and, for MOLLER, arXiv:2202.11976; that of W pairs
# is from hep-ph/0208138. Today's of QW_e and that of sin2_0 are judgements.
ERRORS = {
    "theory_QW_p": OptionalError("QW_p", "Q_W(p)", 0.0004, 0.0004),
    "theory_QW_Cs": OptionalError("QW_Cs", r"Q_W(\mathrm{Cs})", 0.05, 0.05),
    "theory_QW_e": OptionalError("QW_e", "Q_W(e)", 0.001, 0.00024),
    "theory_sin2_0": OptionalError("sin2_0", r"\sin^2\hat{\theta}(0)", 5e-5, 5e-5),
    "theory_sigma_WW": OptionalError("sigma_WW_*GeV", r"\sigma_{WW}", 0.005, 0.005),
}
OPTIONAL_ERRORS = {
    name: Parameter(
        name, rf"\delta_\mathrm{{th}}\,{each.tex}", "", f"theory error of {each.observables}"
    )
    for name, each in ERRORS.items()
}


def optional_widths(level: str, quantities: Iterable[str]) -> dict[str, float]:
    """The errors of these quantities, at a level that ``[theory] errors`` names."""
    names = [] if level == "none" else list(quantities)
    return {
        error: each.present if level == "present" else each.future
        for error, each in ERRORS.items()
        if any(fnmatchcase(name, each.observables) for name in names)
    }
