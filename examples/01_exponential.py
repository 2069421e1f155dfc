"""Metropolis-Hastings on exp(-x) for x > 0: started at 3, with a unit Gaussian step."""

import math

import numpy as np

import ewfit


def log_density(x):
    return -x[0] if x[0] > 0 else -math.inf


samples = ewfit.sample(
    log_density, ewfit.RandomWalk(step=1), start=3, chains=1, draws=10_000, burn_in=0, seed=1
)
x = samples.draws("x0")

print(f"acceptance {samples.acceptance:.2f}")
print(f"mean       {x.mean():.2f} (exact: 1)")
print(f"sd         {x.std():.2f} (exact: 1)")
print(f"median     {np.median(x):.2f} (exact: {math.log(2):.2f})")
