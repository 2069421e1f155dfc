"""What a figure must say about the fits and refits that it shows."""

import re
from collections.abc import Collection, Mapping, Sequence

from ewfit.analyses.common.cautions import notable
from ewfit.analyses.common.refit import Refit
from ewfit.analyses.posteriors.regions import Regions
from ewfit.fit.result import Result
from ewfit.fit.summary.marks import marks_of


def cautions(fits: Mapping[str, Result], names: Sequence[str]) -> list[str]:
    """The warnings of the fits that bear on a figure of these quantities."""
    found = []
    about = re.compile(rf"\b({'|'.join(map(re.escape, names))})\b")
    for label, result in fits.items():
        summary, subject = result.summary, label if len(fits) > 1 else "The fit"
        free = [name for name, each in summary.quantities.items() if each.prior_driven]
        found += range_cautions(subject, summary.outside_range)
        found += _prior_cautions(subject, names, free)
        # A fit that has not converged is marked as a whole, and the formulas' ranges are above.
        found += [
            f"{label}: " * (len(fits) > 1) + warning
            for warning in summary.warnings
            if summary.converged
            and about.search(warning.partition("; ")[0])
            and "range of the formulas" not in warning
        ]
    return found


def refit_cautions(subject: str, refit: Refit, names: Sequence[str]) -> list[str]:
    """The same for a refit, which has no summary."""
    marks = marks_of(refit.result)
    return [
        *range_cautions(subject, marks.outside_range),
        *_prior_cautions(subject, names, marks.prior_driven),
    ]


def range_cautions(subject: str, outside_range: Mapping[str, float]) -> list[str]:
    """The ranges are given as ``160 < mt < 185``."""
    shares = [f"{k.split()[2]} ({share:.0%})" for k, share in notable(outside_range).items()]
    return [f"{subject}: outside the formulas' range in {', '.join(shares)}"] if shares else []


def plateau_cautions(subject: str, regions: Regions) -> list[str]:
    held = [f"the {r.level:.0%} region holds {r.share:.0%}" for r in regions if r.share > r.level]
    return [f"{subject} has a plateau, so {' and '.join(held)}"] if held else []


def _prior_cautions(subject: str, names: Sequence[str], free: Collection[str]) -> list[str]:
    shown = [name for name in names if name in free]
    return [f"{subject}: the prior sets the range of {', '.join(shown)}"] if shown else []
