"""Gibbs sampling: the regression against JAGS, and the SMEFT fit against the random walk."""

import functools
import shutil

from benchmarks.common import (
    Ratio,
    ess_timer,
    in_turns,
    parameters_of,
    posterior_of,
    run_ewfit,
    worst_ess,
)
from benchmarks.peers.jags import regression_data, run_jags
from ewfit.fit.sampling.gibbs import GibbsMethod
from ewfit.stats.gibbs.regression import linear_regression
from ewfit.stats.sampling import sample

DRAWS = 200_000


def over_jags(ours, predictors, response, modules: str) -> float:
    """JAGS is not charged for its start-up, its burn-in or the writing of its draws."""
    jags = functools.partial(run_jags, predictors, response, modules=modules)
    seconds, start_up, whole = in_turns(
        ours, lambda: jags(1, write=False)[0], lambda: jags(DRAWS, write=False)[0]
    )
    return (whole - start_up) / worst_ess(jags(DRAWS)[1][:, None]) / seconds


def measure() -> list[Ratio]:
    x, y = regression_data()
    ours = ess_timer(lambda: linear_regression(x, y, chains=1, draws=DRAWS, seed=1), parameters_of)
    ratios = [Ratio("regression: ESS per second", 1 / in_turns(ours)[0])]
    if shutil.which("jags"):
        # JAGS at its best: with centred predictors, and with or without its block updates.
        least = min(over_jags(ours, x - x.mean(axis=0), y, modules) for modules in ("", "glm"))
        ratios.append(Ratio("regression: over JAGS", least, at_least=12))

    posterior = posterior_of("smeft.cfg")
    run = functools.partial(sample, posterior.density, draws=DRAWS // 4, seed=1, threads=1)
    gibbs, walk = in_turns(
        ess_timer(lambda: run(GibbsMethod(posterior)), parameters_of),
        ess_timer(lambda: run("random_walk"), parameters_of),
    )
    cost = run_ewfit("configs/smeft.cfg", "--set", "sampler.method=gibbs", repeats=2)
    return [
        *ratios,
        Ratio("SMEFT by `gibbs`: ESS per second", 1 / gibbs),
        Ratio("SMEFT by `gibbs`: over `random_walk`", walk / gibbs, at_least=1),
        Ratio("SMEFT by `gibbs`: peak memory, MB", cost.megabytes, at_most=500),
    ]
