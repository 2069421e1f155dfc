"""Profile likelihoods: Delta chi2 in one or two quantities, minimised over all the parameters."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ewfit.analyses.cautions import fit_warnings, issued, notable, refit_warnings
from ewfit.analyses.posteriors.derived import holding
from ewfit.analyses.posteriors.marginals import marginal_of
from ewfit.analyses.profile.curves import curve, scan_grid, scan_range
from ewfit.analyses.profile.profiler import Profiler, joined
from ewfit.analyses.profile.result import THRESHOLDS, Profile, Profile2D, Surface
from ewfit.analyses.refit import FOR_SHAPES, dropped_with, refit
from ewfit.arrays import Floats
from ewfit.fit.posterior import Posterior
from ewfit.fit.result import Result, ResultOrFile, opened
from ewfit.fit.summary.marks import Marks, marks_at
from ewfit.inputs.input_priors import priors_as_measurements
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS

STARTING_DRAWS = 2000
MARKING_DRAWS = 20_000


class Setting(NamedTuple):
    """A fit, compiled again."""

    result: Result
    posterior: Posterior
    left_out: tuple[str, ...]
    marks: Marks
    converged: bool
    warnings: list[str]

    def profilers(self, names: Sequence[str]) -> list[Profiler]:
        """With the theory errors and, if there are any, without."""
        parameters = self.posterior.names
        draws = self.result.points(parameters, STARTING_DRAWS)
        peaks = self.result.summary.modes
        modes = np.array([[peak.point[name] for name in parameters] for peak in peaks])
        theory = [name for name in parameters if name in THEORY_PARAMETERS and name not in names]
        held = [(), theory] if theory else [()]
        return [Profiler(self.posterior, names, draws, modes, at_zero) for at_zero in held]


def prepare(result: Result, names: Sequence[str], without: Sequence[str]) -> Setting:
    result = holding(result, names)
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
    return Setting(result, posterior, left_out, marks, converged, warnings)


def profile_in(setting: Setting, name: str) -> Profile:
    result = setting.result
    profilers = setting.profilers([name])
    ends, is_whole = scan_range(profilers[0], result.draws(name), result.bounds(name))
    grid = scan_grid(profilers[0], ends)
    curves, each_faults = zip(*(curve(profiler, grid) for profiler in profilers), strict=True)
    faults = [fault for found in each_faults for fault in found]
    if not is_whole:
        faults.append("is still low where the scan gives up; narrow the priors")
    warnings = [*setting.warnings, *(f"the profile of {name} {fault}" for fault in faults)]
    return Profile(
        **vars(curves[0]),
        name=result.problem.name,
        title=result.problem.title,
        quantity=result.quantity(name),
        values=grid,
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
) -> Profile:
    """The profile of a parameter or observable, optionally `without` some measurements.

    chi2 counts the measurements and the Gaussian priors. Other priors only bound the parameters.
    """
    found = profile_in(prepare(opened(result), [name], without), name)
    issued(found.warnings)
    return found


def plane_axes(profiler: Profiler, *grids: Floats) -> list[Floats]:
    """Every other point of each grid, and lines through any minimum that would slip between."""
    axes = [grid[::2] for grid in grids]
    modes = profiler.modes
    centres = profiler.values(modes.points[modes.is_low])
    nearest = [axis[abs(axis - centres[:, [k]]).argmin(axis=1)] for k, axis in enumerate(axes)]
    rises = profiler.scan(np.column_stack(nearest)).chi2 - modes.chi2[modes.is_low]
    missed = centres[rises > THRESHOLDS[2][0]]
    return [np.union1d(axis, missed[:, k]) for k, axis in enumerate(axes)]


def profile_2d(
    result: ResultOrFile,
    x: str,
    y: str,
    *,
    without: Sequence[str] = (),
    progress: Callable[[float], None] | None = None,
) -> Profile2D:
    """The profile of two quantities together, and of each alone."""
    result = opened(result)
    setting = prepare(result, [x, y], without)
    first, second = profile_in(setting, x), profile_in(setting, y)
    profilers = setting.profilers([x, y])
    xs, ys = plane_axes(profilers[0], first.values, second.values)
    targets = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    surfaces: list[Surface] = []
    faults = []
    for profiler in profilers:
        if progress:
            progress((len(surfaces) + 1) / (len(profilers) + 1))
        scan = profiler.scan(targets)
        minima = joined(scan, profiler.modes, profiler.descend(scan.points[[scan.chi2.argmin()]]))
        chi2_min = float(minima.chi2.min())
        best_x, best_y = profiler.values(minima.points[[minima.chi2.argmin()]])[0].tolist()
        delta_chi2 = minima.chi2[: len(targets)].reshape(len(ys), len(xs)) - chi2_min
        surfaces.append(Surface(chi2_min, (best_x, best_y), delta_chi2))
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
