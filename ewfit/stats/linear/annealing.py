"""A second way to the evidence: from the prior to the posterior, as the data are switched on.

It uses neither the sequential proposal nor a fit's chains, on which the ladder's value rests.
"""

import math

import numpy as np

from ewfit.stats.evidence.bridge import FEWEST_EFFECTIVE, importance_evidence
from ewfit.stats.evidence.cross_checks import CrossCheck, too_few
from ewfit.stats.linear.boxed import BoxedGaussian, uncut
from ewfit.stats.linear.evidence import Rung, joined
from ewfit.stats.linear.kernel import LinearKernel
from ewfit.stats.linear.lines import Sweeper

BATCHES, BATCH = 16, 256
# The spread of ln(ratio) between two neighbouring powers of the likelihood.
SPAN = 1.5
MOST_RUNGS = 400


def annealed_evidence(kernel: LinearKernel, rng: np.random.Generator) -> CrossCheck:
    """Bridges between powers of the stand-in's likelihood, then weights for the true density."""
    stand_in, boxed = kernel.stand_in, kernel.stand_in.boxed
    rows, m = boxed.rows(), len(stand_in.central)
    rungs: list[Rung] = []
    power, step, gaussian = 0.0, 0.0, None
    while len(rungs) < MOST_RUNGS:
        scaled = np.vstack([math.sqrt(power) * rows[:m], rows[m:]])
        tempered = BoxedGaussian(scaled[:, :-1], scaled[:, -1], boxed.lower, boxed.upper)
        gaussian = uncut(tempered, gaussian.sites if gaussian else None)
        if not rungs:
            log_prior_mass = gaussian.log_integral  # exact, but for a correlated prior with cuts
        sweeper = Sweeper(tempered, gaussian.sites, np.ones(len(boxed.lower), bool))
        points = sweeper.draws(gaussian.mean, rng, (BATCHES + 2) * BATCH)
        fits = -((points @ rows[:m, :-1].T + rows[:m, -1]) ** 2).sum(axis=1) / 2
        _, pilot, *batches = fits.reshape(-1, BATCH)
        rungs.append(rung := Rung(below=[step * each for each in batches]))
        if power == 1:
            break
        following = min(1.0, power + SPAN / max(pilot.std(), SPAN))
        power, step = following, following - power
        rung.above = [step * each for each in batches]
    else:
        return CrossCheck.judged(math.nan, math.nan, f"it would take over {MOST_RUNGS} steps")
    found, points = joined(rungs[::-1]), points[2 * BATCH :]
    true = kernel.density(kernel.bent(stand_in.centre + points))
    weighed = importance_evidence(true - boxed.log_density(points))
    size = min(found.effective_size, weighed.effective_size, FEWEST_EFFECTIVE)
    value = log_prior_mass + found.value + weighed.value
    return CrossCheck.judged(value, math.hypot(found.error, weighed.error), too_few(size, "draws"))
