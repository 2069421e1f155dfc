"""Tables of points, exclusion curves and goodness of fit, as whole commands."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from iminuit import Minuit

import ewfit
from benchmarks.common import Cost, Ratio, cpu_seconds, plain_run, posterior_of, run_ewfit

POINTS, MASSES, TOYS = 100_000, 50, 10_000
MINUIT_POINTS, SINGLE_CALLS = 5, 500
REPEATS = 2


def random_points(count: int) -> np.ndarray:
    return np.random.default_rng(0).uniform(-0.5, 0.5, (count, 2))


def table_run(folder: Path, count: int, repeats: int) -> Cost:
    np.savetxt(folder / "points.csv", random_points(count), "%.8g", ",", header="S,T", comments="")
    words = "evaluate", "st", "points.csv", "-o", "out.csv", "--force"
    return run_ewfit(*words, folder=folder, repeats=repeats)


def minuit_seconds() -> float:
    """For a point, on the sampler's compiled chi2, from the best fit and with its step sizes."""
    posterior, best = posterior_of("st.cfg"), ewfit.likelihood("st").best_fit
    first = Minuit(posterior.chi2, list(best.values()), name=list(best))
    first.errors = [1e-4 * (abs(x) + 0.1) for x in best.values()]
    first.limits = list(zip(posterior.density.lower, posterior.density.upper, strict=True))
    first.migrad()
    began = time.process_time()
    for S, T in random_points(MINUIT_POINTS):
        minuit = Minuit(posterior.chi2, list((best | {"S": S, "T": T}).values()), name=list(best))
        minuit.errors, minuit.fixed["S", "T"], minuit.strategy = first.errors, True, 0
        minuit.migrad()
    return (time.process_time() - began) / MINUIT_POINTS


def curve_run(method: str, *flags: str) -> Cost:
    against = f"mT=geomspace(600, 10000, {MASSES})"
    return run_ewfit(
        "limit", "top_partner", "sin_theta_L", "--against", against, "--method", method, *flags
    )


def goodness_run(folder: Path, config: str, toys: int) -> Cost:
    run_ewfit(f"configs/{config}.cfg", "-o", f"{config}.h5", folder=folder)
    return run_ewfit("goodness", f"{config}.h5", "--toys", str(toys), folder=folder)


def measure() -> list[Ratio]:
    likelihood, (S, T) = ewfit.likelihood("st"), random_points(POINTS).T
    one = partial(likelihood.profile, {"S": 0.1, "T": 0.1})
    one()
    per_point = cpu_seconds(lambda: likelihood.profile({"S": S, "T": T}))[0] / POINTS
    single = cpu_seconds(lambda: [one() for _ in range(SINGLE_CALLS)])[0] / SINGLE_CALLS
    plain = min(plain_run() for _ in range(REPEATS + 1)).seconds
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        table, tenfold = table_run(folder, POINTS, REPEATS), table_run(folder, 10 * POINTS, 1)
        toys = {name: goodness_run(folder, name, TOYS) for name in ("sm", "zbb")}
    profile = min(curve_run("profile") for _ in range(REPEATS))
    return [
        Ratio(f"{POINTS:,} profiled points, in plain runs", table.seconds / plain, at_most=2),
        Ratio("Profiled points per second, over iminuit's", minuit_seconds() / per_point, 1000),
        Ratio("A profiled point among many, in microseconds", 1e6 * per_point),
        Ratio("A profiled point alone, in microseconds", 1e6 * single),
        Ratio("Ten times the points: time", tenfold.seconds / table.seconds, at_most=11),
        Ratio("Ten times the points: memory, in MB", tenfold.megabytes, at_most=1000),
        Ratio(f"{MASSES} masses by profile, in plain runs", profile.seconds / plain, at_most=3),
        Ratio(
            f"{MASSES} masses by CLs, in plain runs", curve_run("cls").seconds / plain, at_most=20
        ),
        Ratio(
            f"{MASSES} masses by CLs with the figure, in plain runs",
            curve_run("cls", "--figure", "limit.pdf").seconds / plain,
            at_most=20,
        ),
        *(
            Ratio(
                f"Goodness of {name} by {TOYS:,} toys, in plain runs", cost.seconds / plain, None, 5
            )
            for name, cost in toys.items()
        ),
    ]
