"""The 124 coefficients of the SMEFT with U(2)^5, against NUTS, dynesty and a plain run."""

import math
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import (
    ROOT,
    Ratio,
    cpu_seconds,
    plain_run,
    posterior_of,
    run_ewfit,
    worst_ess,
)
from benchmarks.peers.boxed import nested_in_box, nuts_in_box
from ewfit.fit.density.linearisation import evidence_without_fit, linear_kernel, linear_method
from ewfit.fit.density.posterior import Posterior
from ewfit.physics.standard_model.parameters import is_new_physics
from ewfit.stats.chains import Lengths, Seeds
from ewfit.stats.sampling import run_kernel

CONFIG = "configs/smeft_u2.cfg"
# The coefficients that dynesty gets. With more it takes minutes.
NESTED_COEFFICIENTS = 8
PLUGIN_PARAMETERS, PLUGIN_OBSERVABLES = 100, 12


def write_plugin(folder: Path) -> None:
    """`linear.cfg`: observables that are random sums of all the parameters."""
    names = [f"c{k}" for k in range(PLUGIN_PARAMETERS)]
    matrix = np.random.default_rng(1).standard_normal((PLUGIN_OBSERVABLES, len(names)))
    observables = [f"sum{k}" for k in range(len(matrix))]
    code = [
        "from ewfit import Parameter, Shifts",
        f"linear = {names}",
        "parameters = [Parameter(name) for name in linear]",
        "def shifts(p, sm):\n    return Shifts(T=0.1 * p.c0)",
    ]
    for observable, row in zip(observables, matrix, strict=True):
        terms = " + ".join(f"{a:.4f} * p.{name}" for a, name in zip(row, names, strict=True))
        code.append(f"def {observable}(p, sm):\n    return {terms}")
    (folder / "linear.py").write_text(
        "\n".join([*code, f"observables = [{', '.join(observables)}]"])
    )
    config = ["[fit]", "include = sm.cfg", "model = linear.py", "[parameters]"]
    config += [f"{name} = flat(-1, 1)" for name in names]
    config += ["[measurements]", *(f"{name} = 0.5 +- 0.05" for name in observables)]
    (folder / "linear.cfg").write_text("\n".join(config))


def against_nuts(posterior: Posterior) -> list[Ratio]:
    own = [k for k, name in enumerate(posterior.names) if is_new_physics(name)]
    tuning = linear_method(posterior).tune(posterior.density, np.random.default_rng(1))
    kernel = linear_kernel(posterior, tuning)
    seconds, samples = cpu_seconds(lambda: run_kernel(kernel, Lengths(4, 5000, 100), 1, threads=1))
    ours = worst_ess(samples.values[own]) / seconds
    theirs = nuts_in_box(kernel.stand_in.boxed, samples.points - kernel.stand_in.centre, own)
    return [
        Ratio("worst coefficient's ESS per CPU second", ours),
        Ratio("that of NUTS, on the linearised posterior", theirs),
        Ratio("ours over that of NUTS", ours / theirs, at_least=10),
    ]


def against_dynesty(posterior: Posterior) -> list[Ratio]:
    problem = posterior.problem
    for name in list(filter(is_new_physics, posterior.names))[NESTED_COEFFICIENTS:]:
        problem = problem.with_prior(name, 0.0)
    smaller = Posterior(problem)
    evidence_without_fit(smaller, Seeds(0))  # loads the code
    seconds, ours = cpu_seconds(lambda: evidence_without_fit(smaller, Seeds(1)))
    peer_seconds, value, error = nested_in_box(smaller)
    distance = abs(ours.value - value) / math.hypot(ours.error, error)
    case = f"{NESTED_COEFFICIENTS} coefficients"
    # The cost of nested sampling goes as its live points, and so as 1 / error². Ours is not scaled
    # down from its smaller error.
    scaled = peer_seconds * (error / 0.05) ** 2
    return [
        Ratio(f"{case}: ln Z, in CPU seconds", seconds),
        Ratio(f"{case}: its error", ours.error, at_most=0.05),
        Ratio(f"{case}: dynesty, in CPU seconds", peer_seconds),
        Ratio(f"{case}: dynesty's error", error),
        Ratio(f"{case}: their difference, in errors", distance, at_most=3),
        Ratio(f"{case}: dynesty's time at ±0.05, over ours", scaled / seconds, at_least=100),
    ]


def whole_commands() -> list[Ratio]:
    """A run that does not converge ends with a status that stops the benchmark."""
    plain = min(plain_run(), plain_run())
    with tempfile.TemporaryDirectory() as folder:
        write_plugin(Path(folder))
        run_ewfit("linear.cfg", "--set", "sampler.draws=4000", folder=Path(folder))
        costs = {
            "`smeft_u2.cfg`": run_ewfit(str(ROOT / CONFIG)),
            "a linear plug-in's second run": run_ewfit("linear.cfg", folder=Path(folder)),
        }
    return [
        ratio
        for name, cost in costs.items()
        for ratio in (
            Ratio(f"{name}, in plain runs", cost.cpu_seconds / plain.cpu_seconds, at_most=10),
            Ratio(f"{name}, in MB", cost.megabytes, at_most=1000),
        )
    ]


def measure() -> list[Ratio]:
    posterior = posterior_of(CONFIG)
    seconds, found = cpu_seconds(lambda: evidence_without_fit(posterior, Seeds(1)))
    return [
        Ratio("ln Z with its own tuning and chains, in CPU seconds", seconds),
        Ratio("its error", found.error, at_most=0.05),
        *against_nuts(posterior),
        *against_dynesty(posterior),
        *whole_commands(),
    ]
