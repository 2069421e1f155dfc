"""Bayesian linear regression, and what centring and blocking do for a Gibbs sampler.

With predictors far from zero, the intercept and the slope are almost perfectly anticorrelated, and
a chain that updates them one at a time crawls. Centring removes that correlation. The block update
does not mind it. All four chains sample the same posterior.
"""

import numpy as np

import ewfit

rng = np.random.default_rng(1)
x = rng.uniform(20, 30, size=40)
y = rng.normal(3 + 0.5 * x, 1)

print(f"{'updates':<15}{'centred':<9}{'intercept':<15}{'slope':<17}{'ESS of 100,000':>14}")
for one_at_a_time in (True, False):
    for centre in (False, True):
        samples = ewfit.linear_regression(x, y, centre=centre, one_at_a_time=one_at_a_time, seed=1)
        intercept, slope = samples.draws("intercept"), samples.draws("x0")
        ess = min(ewfit.diagnose(intercept).ess, ewfit.diagnose(slope).ess)
        print(
            f"{'one at a time' if one_at_a_time else 'one block':<15}{'yes' if centre else 'no':<9}"
            f"{intercept.mean():.2f} ± {intercept.std():<8.2f}"
            f"{slope.mean():.3f} ± {slope.std():<9.3f}{ess:>14,.0f}"
        )
