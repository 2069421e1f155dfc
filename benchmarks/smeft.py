"""The SMEFT from 1 TeV: the whole U(2)^5 fit, `reach`, and one likelihood against flavio's."""

import tempfile
import warnings
from pathlib import Path

import numpy as np

import ewfit
from benchmarks.common import Ratio, cpu_seconds, in_turns, plain_run, posterior_of, run_ewfit
from ewfit.physics.eft.flavour import directions

BATCH = 2**14
# Those of flavio's observables that sm_by_flavour.cfg measures.
FLAVIO_OBSERVABLES = [
    *("GammaZ", "sigma_had", "m_W", "GammaW", "R_e", "R_mu", "R_tau", "R_b", "R_c"),
    *(f"{kind}(Z->{f}{f})" for kind in ("A", "AFB") for f in ("e", "mu", "tau", "b", "c")),
    *(f"BR(W->{f}nu)" for f in ("e", "mu", "tau")),
]


def whole_fit(plain: float) -> list[Ratio]:
    """A fit that does not converge ends with status 3, which `run_ewfit` takes for a failure."""
    with tempfile.TemporaryDirectory() as name:
        costs, fits = [], []
        for seed in (1, 2):
            path = Path(name) / f"{seed}.h5"
            costs.append(run_ewfit("smeft_u2", "--set", f"sampler.seed={seed}", "-o", str(path)))
            fits.append(ewfit.Result.open(path).summary.quantities)
    distances = [
        abs(a.mean - b.mean) / np.sqrt(a.sd**2 / a.ess + b.sd**2 / b.ess)
        for a, b in zip(*(each.values() for each in fits), strict=True)
    ]
    return [
        Ratio("U(2)^5 fit, in plain runs", min(costs).seconds / plain, at_most=10),
        Ratio("its memory, in MB", max(each.megabytes for each in costs), at_most=1000),
        # The largest of 160 normal deviates is above 4 once in a hundred times.
        Ratio("largest difference of two seeds' means, in their errors", max(distances), at_most=4),
    ]


def against_flavio() -> list[Ratio]:
    """flavio only predicts here, which is less than its likelihood does."""
    import flavio
    from wilson import Wilson

    posterior, basis = posterior_of("smeft_u2"), directions("U2")
    points = posterior.prior.sample(np.random.default_rng(1), BATCH)
    is_coefficient = np.isin(posterior.names, list(basis))
    points = np.where(is_coefficient, 0.01 * points, posterior.density.start)
    values: dict[str, float] = {}
    for name, value in zip(posterior.names, points[0], strict=True):
        for wcxf, factor in basis[name].combination.items() if name in basis else ():
            values[wcxf] = values.get(wcxf, 0.0) + 1e-6 * factor * value

    def with_flavio() -> list[float]:
        coefficients = Wilson(values, 1000, "SMEFT", "Warsaw")
        return [flavio.np_prediction(name, coefficients) for name in FLAVIO_OBSERVABLES]

    with warnings.catch_warnings(action="ignore"):
        theirs, batch, singly = in_turns(
            lambda: cpu_seconds(with_flavio)[0],
            lambda: cpu_seconds(lambda: posterior.density.parts(points))[0] / BATCH,
            lambda: cpu_seconds(lambda: [*map(posterior.density.parts, points[:200])])[0] / 200,
        )
    return [
        Ratio("flavio with wilson over ewfit, per point of U(2)^5", theirs / batch, at_least=1e4),
        Ratio("the same, if ewfit is called for one point at a time", theirs / singly),
    ]


def measure() -> list[Ratio]:
    plain, reach = in_turns(plain_run, lambda: run_ewfit("reach", "sm_by_flavour", "fcc_ee"))
    return [
        *whole_fit(plain.seconds),
        Ratio("reach for two configs, in plain runs", reach.seconds / plain.seconds, at_most=3),
        *against_flavio(),
    ]
