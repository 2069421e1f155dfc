"""Effective samples per CPU second on one core, against other samplers and against the limit."""

import functools
import time

import numpy as np
from numba import njit

from benchmarks.common import (
    Ratio,
    Timer,
    cpu_seconds,
    ess_timer,
    in_turns,
    parameters_of,
    posterior_of,
)
from benchmarks.peers.ensemble import emcee_timer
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
OVER_LIMIT = {"SM": 1.5, "two doublets": 15}
PLUG_IN = ("stu.cfg", "fit.model=examples/oblique_plugin.py")


@functools.cache
def timer(config: str, *overrides: str, method: str = "auto") -> Timer:
    """For a million draws, with the search for modes, the tuning and the burn-in."""
    density = posterior_of(config, *overrides).density
    run = functools.partial(sample, density, method, chains=4, draws=DRAWS, seed=1, threads=1)
    return ess_timer(run, parameters_of)


@njit
def draw_and_evaluate(target, centre, widths, rng, blocks):
    for _ in range(blocks):
        for lane in range(BLOCK):
            for k in range(len(centre)):
                target.table[target.rows[k], lane] = centre[k] + widths[k] * rng.standard_normal()
        run_stages(target.program, target.table, BLOCK)


def limit_timer(config: str) -> Timer:
    """For a point's normal deviates and one evaluation, and nothing else."""
    density = posterior_of(config).density
    points = sample(density, chains=1, draws=1000, seed=1).points[0]
    rng = np.random.Generator(np.random.SFC64(1))
    arguments = density.target(), points[0].copy(), 0.1 * points.std(axis=0), rng, 2000
    register_marked_functions()
    return lambda: cpu_seconds(lambda: draw_and_evaluate(*arguments))[0] / (2000 * BLOCK)


def wall_seconds(threads: int) -> float:
    density = posterior_of("sm.cfg").density
    began = time.perf_counter()
    sample(density, chains=4, draws=DRAWS, thin=4, seed=1, threads=threads)
    return time.perf_counter() - began


def against_simple_samplers(name: str, config: str) -> list[Ratio]:
    ours, emcee, walk, limit = in_turns(
        timer(config), emcee_timer(config), timer(config, method="random_walk"), limit_timer(config)
    )
    is_gaussian = name not in ("Zbb", "two doublets")
    over_emcee = 1000 if name == "SM" else None if is_gaussian else 30
    return [
        Ratio(f"{name}: ESS per second", 1 / ours),
        Ratio(f"{name}: over emcee", emcee / ours, at_least=over_emcee),
        Ratio(f"{name}: over `random_walk`", walk / ours, at_least=None if is_gaussian else 1),
        Ratio(f"{name}: the limit over ours", ours / limit, at_most=OVER_LIMIT.get(name)),
    ]


def between_models() -> list[Ratio]:
    sm, stu, smeft, plug_in = in_turns(
        timer("sm.cfg"), timer("stu.cfg"), timer("smeft.cfg"), timer(*PLUG_IN)
    )
    return [
        Ratio("STU over SM", sm / stu, at_least=0.5),
        Ratio("SMEFT over SM", sm / smeft, at_least=0.25),
        Ratio("STU as a plug-in over built in", stu / plug_in, at_least=0.8),
    ]


def against_the_best_peers() -> list[Ratio]:
    # JAX comes last, because its threads would disturb the other clocks.
    from benchmarks.peers.hamiltonian import blackjax_timers

    evolution = emcee_timer("sm.cfg", "differential evolution")
    peers = {"emcee with differential-evolution moves": (None, [evolution])}
    for name, settings in blackjax_timers(posterior_of("sm.cfg")).items():
        peers[f"BlackJAX {name}"] = 13 if name == "HMC" else 10, settings
    ratios = []
    for name, (target, settings) in peers.items():
        ours, *theirs = in_turns(timer("sm.cfg"), *settings)
        ratios.append(Ratio(f"SM: over {name}", min(theirs) / ours, at_least=target))
    return ratios


def measure() -> list[Ratio]:
    one, two = in_turns(lambda: wall_seconds(1), lambda: wall_seconds(2))
    return [
        Ratio("SM: two threads over one", one / two, at_least=1.7),
        *(ratio for fit in FITS.items() for ratio in against_simple_samplers(*fit)),
        *between_models(),
        *against_the_best_peers(),
    ]
