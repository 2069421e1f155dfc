"""Effective samples per CPU second on one core, against other samplers and against the limit."""

import functools
import time

import numpy as np
from numba import njit

from benchmarks.common import Ratio, cpu_seconds, posterior_of, worst_ess
from benchmarks.peers.ensemble import emcee_rate
from ewfit.compiled.compiler import register_marked_functions
from ewfit.compiled.pipeline import run_stages
from ewfit.compiled.table import BLOCK
from ewfit.stats.sampling import sample

DRAWS = 250_000
FITS = {
    "SM": "sm.cfg",
    "STU": "stu.cfg",
    "SMEFT": "smeft.cfg",
    "kappa": "kappa.cfg",
    "Zbb": "zbb.cfg",
    "two doublets": "two_doublets.cfg",
}
PLUG_IN = ("stu.cfg", "fit.model=examples/oblique_plugin.py")


def run(config: str, *overrides: str, method: str = "auto", threads: int = 1):
    density = posterior_of(config, *overrides).density
    return sample(density, method, chains=4, draws=DRAWS, seed=1, threads=threads)


@functools.cache
def rate(config: str, *overrides: str, method: str = "auto") -> float:
    """For a million draws, with the search for modes, the tuning and the burn-in."""
    run_once = functools.partial(run, config, *overrides, method=method)
    first, samples = cpu_seconds(run_once)
    seconds = min(first, *(cpu_seconds(run_once)[0] for _ in range(1 if first > 3 else 4)))
    return worst_ess(samples.values[: len(samples.names)]) / seconds


@njit
def draw_and_evaluate(target, centre, widths, rng, blocks):
    for _ in range(blocks):
        for lane in range(BLOCK):
            for k in range(len(centre)):
                target.table[target.rows[k], lane] = centre[k] + widths[k] * rng.standard_normal()
        run_stages(target.program, target.table, BLOCK)


def limit(config: str) -> float:
    """Points per CPU second, for their normal deviates and one evaluation, and nothing else."""
    density = posterior_of(config).density
    points = sample(density, chains=1, draws=1000, seed=1).points[0]
    rng = np.random.Generator(np.random.SFC64(1))
    arguments = density.target(), points[0].copy(), 0.1 * points.std(axis=0), rng, 2000
    register_marked_functions()
    seconds = min(cpu_seconds(lambda: draw_and_evaluate(*arguments))[0] for _ in range(5))
    return 2000 * BLOCK / seconds


def wall_seconds(threads: int) -> float:
    density = posterior_of("sm.cfg").density
    began = time.perf_counter()
    sample(density, chains=4, draws=DRAWS, thin=4, seed=1, threads=threads)
    return time.perf_counter() - began


def measure() -> list[Ratio]:
    speed_up = min(map(wall_seconds, [1] * 5)) / min(map(wall_seconds, [2] * 5))
    sm = rate("sm.cfg")
    ratios = [Ratio("SM: two threads over one", speed_up, at_least=1.7)]
    for name, config in FITS.items():
        ours, is_gaussian = rate(config), name not in ("Zbb", "two doublets")
        ratios += [
            Ratio(f"{name}: ESS per second", ours),
            Ratio(
                f"{name}: over emcee",
                ours / emcee_rate(config),
                at_least=1000 if name == "SM" else None if is_gaussian else 30,
            ),
            Ratio(
                f"{name}: over `random_walk`",
                ours / rate(config, method="random_walk"),
                at_least=None if is_gaussian else 1,
            ),
            Ratio(
                f"{name}: the limit over ours",
                limit(config) / ours,
                None,
                4 if name == "SM" else None,
            ),
        ]

    # JAX comes last, because its threads would disturb the other clocks.
    from benchmarks.peers.hamiltonian import blackjax_rates

    evolution = emcee_rate("sm.cfg", "differential evolution")
    return [
        *ratios,
        Ratio("STU over SM", rate("stu.cfg") / sm, at_least=0.5),
        Ratio("SMEFT over SM", rate("smeft.cfg") / sm, at_least=0.25),
        Ratio("STU as a plug-in over built in", rate(*PLUG_IN) / rate("stu.cfg"), at_least=0.8),
        Ratio("SM: over emcee with differential-evolution moves", sm / evolution, at_least=1000),
        *(
            Ratio(f"SM: over BlackJAX {name}", sm / theirs, at_least=10)
            for name, theirs in blackjax_rates(posterior_of("sm.cfg")).items()
        ),
    ]
