"""Gibbs sampling: the regression against JAGS, and the SMEFT fit against the random walk."""

import shutil

from benchmarks.common import Ratio, cpu_seconds, posterior_of, run_ewfit, worst_ess
from benchmarks.peers.jags import regression_data, run_jags
from ewfit.fit.gibbs import GibbsMethod
from ewfit.stats.gibbs.regression import linear_regression
from ewfit.stats.sampling import sample

DRAWS = 200_000


def rate(run) -> float:
    """ESS per CPU second, with tuning and burn-in. The first of the runs also loads the code."""
    seconds, samples = min((cpu_seconds(run) for _ in range(3)), key=lambda timed: timed[0])
    return worst_ess(samples.values[: len(samples.names)]) / seconds


def jags_rate(predictors, response, modules: str) -> float:
    """JAGS is not charged for its start-up, its burn-in or the writing of its draws."""
    start_up, whole = (
        min(run_jags(predictors, response, draws, modules, write=False)[0] for _ in range(3))
        for draws in (1, DRAWS)
    )
    draws = run_jags(predictors, response, DRAWS, modules)[1]
    return worst_ess(draws[:, None]) / (whole - start_up)


def measure() -> list[Ratio]:
    x, y = regression_data()
    regression = rate(lambda: linear_regression(x, y, chains=1, draws=DRAWS, seed=1))
    ratios = [Ratio("regression: ESS per second", regression)]
    if shutil.which("jags"):
        # JAGS at its best: with centred predictors, and with or without its block updates.
        best = max(jags_rate(x - x.mean(axis=0), y, modules) for modules in ("", "glm"))
        ratios.append(Ratio("regression: over JAGS", regression / best, at_least=10))

    posterior = posterior_of("smeft.cfg")
    gibbs, walk = (
        rate(lambda m=method: sample(posterior.density, m, draws=DRAWS // 4, seed=1, threads=1))
        for method in (GibbsMethod(posterior), "random_walk")
    )
    cost = run_ewfit("configs/smeft.cfg", "--set", "sampler.method=gibbs", repeats=2)
    return [
        *ratios,
        Ratio("SMEFT by `gibbs`: ESS per second", gibbs),
        Ratio("SMEFT by `gibbs`: over `random_walk`", gibbs / walk, at_least=1),
        Ratio("SMEFT by `gibbs`: peak memory, MB", cost.megabytes, at_most=500),
    ]
