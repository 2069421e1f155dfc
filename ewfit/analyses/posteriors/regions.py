"""The credible regions behind the figures of two quantities, such as mW against mt."""

import shlex
import weakref
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from contourpy import FillType, contour_generator

from ewfit.analyses.common.direct import direct_plane, measuring
from ewfit.analyses.common.refit import FOR_SHAPES, Refit, refit
from ewfit.analyses.posteriors.scales import LINEAR, AxisScale
from ewfit.arrays import Floats
from ewfit.compiled.table import LOG_LIKELIHOOD, LOG_PRIOR
from ewfit.errors import InputError, PluginNotNamed, warn
from ewfit.files.privacy import shown_path
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.result import Result
from ewfit.inputs.problem import Problem
from ewfit.stats.summaries.intervals import LEVEL_68, LEVEL_95
from ewfit.stats.summaries.regions.credible import TIE, CredibleRegion, credible_regions
from ewfit.stats.summaries.regions.marginalising import marginalised_density
from ewfit.stats.summaries.regions.shape import is_gaussian

Regions = tuple[CredibleRegion, ...]
# More draws than this no longer change an outline visibly.
MOST_DRAWS = 200_000
# The draws at which a model is evaluated, which place a level to 0.3 % or 0.7 % of the posterior,
# and the most evaluations for each point of the plane.
IF_COMPILED, IN_PYTHON = (20_000, 64), (5000, 16)

# The panels of a triangle plot share their posterior.
_posteriors: weakref.WeakKeyDictionary[Result, Posterior] = weakref.WeakKeyDictionary()


@dataclass(frozen=True)
class IndirectRegions:
    """Two quantities as the rest of the data predict them."""

    regions: Regions
    refit: Refit
    is_without_mH: bool


def result_regions(
    result: Result, x: str, y: str, scales: Sequence[AxisScale] = (LINEAR, LINEAR)
) -> Regions:
    """The 68 % and 95 % regions of two quantities, of highest density on their `scales`.

    Smoothing the draws is best for a Gaussian. Other shapes come from the model's own density,
    where that can be had.
    """
    places = _places(result.points([x, y], at_most=MOST_DRAWS), scales)
    regions = None
    if x in result.ranges and y in result.ranges and not is_gaussian(places):
        try:
            regions = _evaluated_regions(result, x, y, scales)
        except PluginNotNamed as error:
            if error.has_changed:
                raise
            # A result can be drawn without its plug-in, which may be absent or a stranger's.
            plugin = shlex.quote(shown_path(error.file)) if error.file else "FILE"
            warn(
                f"the regions of {x} and {y} are smoothed draws, which blur spikes and edges, as "
                f"the plug-in may not run; to use the model itself, add --plugin {plugin}"
            )
    bounds = [scales[0].bounds(result, x), scales[1].bounds(result, y)]
    return tuple(
        replace(each, outlines=tuple(_values(outline, scales) for outline in each.outlines))
        for each in regions or credible_regions(places[:, 0], places[:, 1], bounds)
    )


def _places(values: Floats, scales: Sequence[AxisScale]) -> Floats:
    return np.column_stack([s.place(each) for s, each in zip(scales, values.T, strict=True)])


def _values(places: Floats, scales: Sequence[AxisScale]) -> Floats:
    return np.column_stack([s.value(each) for s, each in zip(scales, places.T, strict=True)])


def _evaluated_regions(
    result: Result, x: str, y: str, scales: Sequence[AxisScale]
) -> Regions | None:
    """None if the other parameters matter too much to be integrated out in this way."""
    if result not in _posteriors:
        _posteriors[result] = Posterior(result.problem)
    density = _posteriors[result].density
    pair = [density.names.index(x), density.names.index(y)]

    def log_density(points: Floats) -> Floats:
        stretch = scales[0].stretch(points[:, pair[0]]) * scales[1].stretch(points[:, pair[1]])
        points[:, pair] = _values(points[:, pair], scales)
        # A model need not have a value where the posterior never goes.
        values = density.read(points, [LOG_PRIOR, LOG_LIKELIHOOD]).sum(axis=0) + np.log(stretch)
        return np.where(values < np.inf, values, -np.inf)

    count, most = IF_COMPILED if density.pipeline.is_compiled else IN_PYTHON
    draws = result.points(density.names, at_most=count)
    draws[:, pair] = _places(draws[:, pair], scales)
    if (marginal := marginalised_density(log_density, draws, pair, most)) is None:
        return None
    box = _places(np.array([density.lower[pair], density.upper[pair]]), scales).T.tolist()
    return credible_regions(draws[:, pair[0]], draws[:, pair[1]], box, log_density=marginal)


def direct_regions(problem: Problem, x: str, y: str) -> Regions | None:
    """Of the likelihood of the measurements of two quantities, if both have some."""
    if (plane := direct_plane(problem, x, y)) is None:
        return None
    contours = contour_generator(
        plane.x, plane.y, plane.density, fill_type=FillType.ChunkCombinedOffset
    )
    regions = []
    for level, height in zip((LEVEL_68, LEVEL_95), plane.levels, strict=True):
        (vertices,), (starts,) = contours.filled(height * (1 - TIE), np.inf)  # type: ignore[misc]
        outlines = np.split(np.asarray(vertices), np.asarray(starts)[1:-1])
        regions.append(CredibleRegion(level, tuple(outlines), level))
    return tuple(regions)


def indirect_regions(result: Result, x: str, y: str) -> list[IndirectRegions]:
    """Without the measurements of x and y; and without mH's too, if it is sampled and measured."""
    problem = result.problem
    own, masses = (*measuring(problem, x), *measuring(problem, y)), measuring(problem, "mH")
    if not own:
        raise InputError(
            f"{problem.name} has no measurement of {x} or {y}, so there is no direct region to "
            "compare with; draw the figure 'plane' instead"
        )
    frees_mH = bool(masses) and "mH" in problem.sampled and "mH" not in (x, y)
    omissions = [own, (*own, *masses)] if frees_mH else [own]
    refits = [refit(result, without, [x, y], FOR_SHAPES) for without in omissions]
    return [
        IndirectRegions(result_regions(each.result, x, y), each, is_without_mH=k > 0)
        for k, each in enumerate(refits)
    ]
