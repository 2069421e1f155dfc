"""How clearly pseudo-data at a point of a model would show that the Standard Model is wrong."""

import numpy as np

from ewfit.analyses.projection.result import Discovery
from ewfit.fit.chi2.minimiser import Minimiser
from ewfit.fit.chi2.standard_model import standard_fit
from ewfit.fit.statements.significance import slope_rank
from ewfit.inputs.problem import Problem
from ewfit.stats.significance import tail_and_sigma

# Below this the pseudo-data are the Standard Model's, but for the minimiser's tolerance.
ROUNDING = 1e-4


def discovery(problem: Problem) -> Discovery | None:
    """The data have no scatter, so this is the median (arXiv:1007.1727, section 3.2)."""
    minimiser = Minimiser(problem)
    rise = standard_fit(minimiser).chi2 - float(minimiser.best.chi2)
    if rise < ROUNDING:
        return None
    best = np.atleast_2d(minimiser.best.points)
    dof = max(slope_rank(minimiser, best, with_new_physics=True) - slope_rank(minimiser, best), 1)
    return Discovery(rise, dof, tail_and_sigma(rise, dof)[1])
