"""How clearly pseudo-data at a point of a model would show that the Standard Model is wrong."""

import math

from scipy import special

from ewfit.analyses.projection.result import Discovery
from ewfit.fit.chi2.minimiser import Minimiser
from ewfit.fit.chi2.standard_model import standard_fit
from ewfit.inputs.problem import Problem
from ewfit.physics.model import Model

# Below this the pseudo-data are the Standard Model's, but for the minimiser's tolerance.
ROUNDING = 1e-4


def discovery(problem: Problem) -> Discovery | None:
    """The data have no scatter, so this is the median (arXiv:1007.1727, section 3.2)."""
    minimiser = Minimiser(problem)
    rise = standard_fit(minimiser).chi2 - float(minimiser.best.chi2)
    if rise < ROUNDING:
        return None
    standard = Model(theory=problem.theory).parameters
    own = [name for name in problem.sampled if name not in standard]
    dof = max(sum(not name.startswith("theory_") for name in own), 1)
    return Discovery(rise, dof, sigmas_of(rise, dof))


def sigmas_of(chi2: float, dof: int) -> float:
    if p_value := special.chdtrc(dof, chi2):
        log_p = math.log(p_value)
    else:  # the first term of the tail's expansion, where the tail itself underflows
        log_p = (dof / 2 - 1) * math.log(chi2 / 2) - chi2 / 2 - math.lgamma(dof / 2)
    return abs(float(special.ndtri_exp(log_p - math.log(2))))
