"""Profile likelihoods: Delta chi2 in one or two quantities, minimised over all the parameters."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ewfit.analyses.common.cautions import fit_warnings, issued, notable, refit_warnings
from ewfit.analyses.common.refit import FOR_SHAPES, dropped_with, refit
from ewfit.analyses.posteriors.derived import holding
from ewfit.analyses.posteriors.marginals import marginal_of
from ewfit.analyses.posteriors.scales import AxisScale, LogNames, axis_scales
from ewfit.analyses.profile.curves import curve, scan_grid, scan_range
from ewfit.analyses.profile.extent import Ranges, check_ranges, extended, spaced, standard_value
from ewfit.analyses.profile.profiler import Minima, Profiler, joined
from ewfit.analyses.profile.result import (
    THRESHOLDS,
    Profile,
    Profile2D,
    ProfileCurve,
    ProfileSurface,
)
from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.result import Result, ResultOrFile, opened
from ewfit.fit.summary.marks import Marks, marks_at
from ewfit.inputs.input_priors import priors_as_measurements
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS

STARTING_DRAWS = 2000
MARKING_DRAWS = 20_000


class RecompiledFit(NamedTuple):
    """A fit, compiled again."""

    result: Result
    posterior: Posterior
    left_out: tuple[str, ...]
    marks: Marks
    converged: bool
    warnings: list[str]
    scales: dict[str, AxisScale]
    ranges: Ranges

    def profilers(self, names: Sequence[str]) -> list[Profiler]:
        """With the theory errors and, if there are any, without."""
        parameters = self.posterior.names
        draws = self.result.points(parameters, STARTING_DRAWS)
        peaks = self.result.summary.modes
        modes = np.array([[peak.point[name] for name in parameters] for peak in peaks])
        theory = [name for name in parameters if name in THEORY_PARAMETERS and name not in names]
        held = [(), theory] if theory else [()]
        return [Profiler(self.posterior, names, draws, modes, at_zero) for at_zero in held]


def prepare(
    result: Result, names: Sequence[str], without: Sequence[str], ranges: Ranges, log: LogNames
) -> RecompiledFit:
    result = holding(result, names)
    check_ranges(result.problem.model, names, ranges)
    scales = dict(zip(names, axis_scales([result], names, log), strict=True))
    for name in (name for name, (low, _) in ranges.items() if low <= 0 and scales[name].is_log):
        if log is not None:
            raise InputError(f"{name} is to have a logarithmic axis, so its range must be above 0")
        scales[name] = AxisScale()
    converged, warnings = result.summary.converged, fit_warnings(result)
    named = priors_as_measurements(result.problem).data.names_found(without) if without else []
    if left_out := dropped_with(result.problem, named):
        result = refit(result, left_out, names, FOR_SHAPES).result
        summary = result.summary
        subject = f"the fit without {left_out[0]}{' and others' * (len(left_out) > 1)}"
        converged &= summary.converged
        warnings += refit_warnings(subject, summary.converged, summary.outside_range)
    posterior = Posterior(result.problem.replace(observables=tuple(names)))
    marks = marks_at(posterior, result, result.points(at_most=MARKING_DRAWS))
    return RecompiledFit(result, posterior, left_out, marks, converged, warnings, scales, ranges)


def curve_over(
    profiler: Profiler, grid: Floats, values: Floats, bounds: tuple[float, float], sm: float | None
) -> tuple[ProfileCurve, list[str]]:
    """Delta chi2 at `values`. The minimum and the intervals are those within the prior's bounds."""
    further = np.setdiff1d(np.append(values, [] if sm is None else sm), grid)
    far = profiler.reach(further[:, None])
    # A minimum that only this wider look has found belongs to the intervals.
    is_new = ((further < grid[0]) | (further > grid[-1])) & (further == further.clip(*bounds))
    is_new &= far.chi2 < profiler.modes.chi2.min() + THRESHOLDS[1][1]
    searched = np.union1d(grid, further[is_new])
    found, faults = curve(profiler, searched)
    known = dict(zip(searched.tolist(), found.delta_chi2.tolist(), strict=True))
    known |= dict(zip(further.tolist(), (far.chi2 - found.chi2_min).tolist(), strict=True))
    if not (far.converged | np.isinf(far.chi2)).all():
        faults.append("has minimisations that did not converge")
    shown, at_sm = np.array([known[x] for x in values.tolist()]), None if sm is None else known[sm]
    return dataclasses.replace(found, delta_chi2=shown, delta_chi2_sm=at_sm), faults


def profile_in(setting: RecompiledFit, name: str) -> Profile:
    result = setting.result
    profilers = setting.profilers([name])
    ends, is_whole = scan_range(profilers[0], result.draws(name), result.bounds(name))
    grid, scale, asked = (
        scan_grid(profilers[0], ends),
        setting.scales[name],
        setting.ranges.get(name),
    )
    if scale.is_log:
        ends[0] = ends[0] if ends[0] > 0 else result.draws(name).min() / 10
        grid = spaced(ends, scale, len(grid))
    sm = standard_value(result.problem.model, name)
    bounds = result.bounds(name)
    values = extended(grid, scale, asked, sm, bounds)
    scans = [curve_over(profiler, grid, values, bounds, sm) for profiler in profilers]
    curves, each_faults = zip(*scans, strict=True)
    faults = [fault for found in each_faults for fault in found]
    if not is_whole:
        faults.append("is still low where the scan gives up; narrow the priors")
    warnings = [*setting.warnings, *(f"the profile of {name} {fault}" for fault in faults)]
    if (curves[0].delta_chi2[values != values.clip(*bounds)] < -0.01).any():
        warnings.append(
            f"chi2 is lower outside the prior of {name} than within it, where its minimum and "
            "intervals are taken; widen the prior"
        )
    return Profile(
        **vars(curves[0]),
        name=result.problem.name,
        title=result.problem.title,
        quantity=result.quantity(name),
        values=values,
        is_log=scale.is_log,
        is_asked=bool(asked),
        sm_value=sm,
        without_theory=curves[1] if len(curves) > 1 else None,
        bayesian=marginal_of(result, name),
        left_out=setting.left_out,
        prior_driven=name in setting.marks.prior_driven,
        outside_range=notable(setting.marks.outside_range),
        converged=setting.converged and not faults,
        warnings=tuple(dict.fromkeys(warnings)),
    )


def profile(
    result: ResultOrFile,
    name: str,
    *,
    without: Sequence[str] = (),
    ranges: Ranges | None = None,
    log: LogNames = None,
) -> Profile:
    """The profile of a parameter or observable, optionally `without` some measurements.

    chi2 counts the measurements and the Gaussian priors. Other priors only bound the parameters.
    The scan reaches the SM's value, or else spans what `ranges` gives for the name. It is spaced in
    the logarithm if `log` names the quantity or, by default, if its prior is ``log_flat``.
    """
    found = profile_in(prepare(opened(result), [name], without, ranges or {}, log), name)
    issued(found.warnings)
    return found


def plane_axes(profiler: Profiler, *grids: Floats) -> list[Floats]:
    """Every other point of each grid, and lines through any minimum that would slip between."""
    axes = [np.union1d(grid[::2], grid[-1]) for grid in grids]
    modes = profiler.modes
    centres = profiler.values(modes.points[modes.is_low])
    nearest = [axis[abs(axis - centres[:, [k]]).argmin(axis=1)] for k, axis in enumerate(axes)]
    rises = profiler.scan(np.column_stack(nearest)).chi2 - modes.chi2[modes.is_low]
    low, high = np.transpose([(axis[0], axis[-1]) for axis in axes])
    missed = centres[(rises > THRESHOLDS[2][0]) & (centres == centres.clip(low, high)).all(axis=1)]
    return [np.union1d(axis, missed[:, k]) for k, axis in enumerate(axes)]


def profile_2d(
    result: ResultOrFile,
    x: str,
    y: str,
    *,
    without: Sequence[str] = (),
    ranges: Ranges | None = None,
    log: LogNames = None,
    progress: Callable[[float], None] | None = None,
) -> Profile2D:
    """The profile of two quantities together, and of each alone."""
    result = opened(result)
    setting = prepare(result, [x, y], without, ranges or {}, log)
    first, second = profile_in(setting, x), profile_in(setting, y)
    profilers = setting.profilers([x, y])
    xs, ys = plane_axes(profilers[0], first.values, second.values)
    targets = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    bounds = np.transpose([setting.result.bounds(name) for name in (x, y)])
    is_outside = (targets != targets.clip(*bounds)).any(axis=1)
    surfaces: list[ProfileSurface] = []
    faults = []
    for profiler in profilers:
        if progress:
            progress((len(surfaces) + 1) / (len(profilers) + 1))
        scan = profiler.scan(targets)
        inside = Minima._make(each[~is_outside] for each in scan)
        lowest = joined(inside, profiler.modes)
        minima = joined(lowest, profiler.descend(lowest.points[[lowest.chi2.argmin()]]))
        chi2_min = float(minima.chi2.min())
        best_x, best_y = profiler.values(minima.points[[minima.chi2.argmin()]])[0].tolist()
        profiler.search_widely(scan, targets, np.flatnonzero(is_outside & np.isinf(scan.chi2)))
        delta_chi2 = scan.chi2.reshape(len(ys), len(xs)) - chi2_min
        surfaces.append(ProfileSurface(chi2_min, (best_x, best_y), delta_chi2))
        faults += [f"the profile of {x} and {y} {fault}" for fault in profiler.faults(minima)]
    return Profile2D(
        **vars(surfaces[0]),
        name=first.name,
        title=first.title,
        x=xs,
        y=ys,
        levels=THRESHOLDS[2],
        without_theory=surfaces[1] if len(surfaces) > 1 else None,
        profiles=(first, second),
        outside_range=first.outside_range,
        converged=first.converged and second.converged and not faults,
        warnings=issued([*first.warnings, *second.warnings, *faults]),
    )
