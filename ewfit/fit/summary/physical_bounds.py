"""Bounds that physics sets. No wider prior could move them, so what they limit, the data limit."""

import math
from collections.abc import Iterator

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.summary.flat_directions import FlatDirections

# The density at a bound, over the highest, from which a posterior counts as piled against it.
PILED = 0.1
# The draws at which a sign is flipped. Predictions that agree to rounding at all are even in it.
MIRRORED_DRAWS, ROUNDING = 16, 1e-11
# A posterior with this share of its prior's width has been narrowed by the data.
NARROWED = 0.5


def is_physical(posterior: Posterior, points: Floats, name: str, bound: float) -> bool:
    """The model declares the bound, or it is zero and the parameter's sign does not matter."""
    parameter = posterior.problem.model.parameters[name]
    if bound in (parameter.low, parameter.high):
        return not parameter.unsupported
    if bound != 0:
        return False
    k, probes = posterior.names.index(name), points[:: math.ceil(len(points) / MIRRORED_DRAWS)]
    mirrored = probes.copy()
    mirrored[:, k] = np.clip(-probes[:, k], parameter.low, parameter.high)
    try:
        here, there = (posterior.predict(each, posterior.measured) for each in (probes, mirrored))
    except InputError:  # a plug-in need not work outside the prior
        return False
    return bool(np.allclose(here, there, rtol=ROUNDING, atol=0))


def edge_warnings(
    posterior: Posterior, points: Floats, name: str, heights: tuple[float, float]
) -> Iterator[str]:
    """For the edges that the posterior is piled against, unless physics puts them there."""
    k, parameter = posterior.names.index(name), posterior.problem.model.parameters[name]
    bounds = posterior.density.lower[k], posterior.density.upper[k]
    piled = [float(bound) for bound, height in zip(bounds, heights, strict=True) if height > PILED]
    edges = [bound for bound in piled if not is_physical(posterior, points, name, bound)]
    for edge in (edge for edge in edges if edge in (parameter.low, parameter.high)):
        yield f"the posterior of {name} is cut off at {edge:.10g}: {parameter.unsupported}"
    if edges := [edge for edge in edges if edge not in (parameter.low, parameter.high)]:
        yield (
            f"the posterior of {name} is piled against the edge of its prior at "
            f"{' and '.join(f'{edge:.10g}' for edge in edges)}; "
            "widen the prior, unless that bound is physical"
        )


def is_enclosed(posterior: Posterior, points: Floats, name: str) -> bool:
    """The data narrow the parameter, and its draws come near no bound but a physical one."""
    k = posterior.names.index(name)
    draws, bounds = points[:, k], (posterior.density.lower[k], posterior.density.upper[k])
    sd = draws.std()
    return bool(sd < NARROWED * posterior.prior.marginal(name).sd) and all(
        np.abs(draws - bound).min() > sd or is_physical(posterior, points, name, float(bound))
        for bound in bounds
    )


def open_directions(posterior: Posterior, points: Floats, flat: FlatDirections) -> FlatDirections:
    """Less those that end at physical bounds, as a - b does if a, b > 0 and a + b is limited."""
    names = set().union(*flat.directions)
    enclosed = {name for name in names if is_enclosed(posterior, points, name)}
    # A lone parameter, or a valley that meets no bound, is flat for some other reason.
    walled = {name for name in enclosed if touches_bound(posterior, points, name)}
    kept = tuple(
        each
        for each in flat.directions
        if not (enclosed.issuperset(each) and len(walled.intersection(each)) > 1)
    )
    if len(kept) == len(flat.directions):
        return flat
    if not kept:
        return FlatDirections()
    return FlatDirections(kept, flat.prior_driven - (names - set().union(*kept)))


def touches_bound(posterior: Posterior, points: Floats, name: str) -> bool:
    k = posterior.names.index(name)
    draws, density = points[:, k], posterior.density
    return bool(min(draws.min() - density.lower[k], density.upper[k] - draws.max()) < draws.std())
