"""Works out a fit's summary from its draws."""

import dataclasses
import math

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.posterior import Posterior
from ewfit.fit.result import Result
from ewfit.fit.summary.advice import convergence_faults, edge_warnings
from ewfit.fit.summary.best_fit import best_fit
from ewfit.fit.summary.descriptions import DescribedDraws, describe_result
from ewfit.fit.summary.inflation import error_inflations
from ewfit.fit.summary.marks import Marks, marks_at
from ewfit.fit.summary.physics_warnings import higgs_range_warnings, universality_warnings
from ewfit.fit.summary.values import (
    EvidenceSummary,
    MeasurementSummary,
    ModeSummary,
    QuantitySummary,
    Summary,
)
from ewfit.stats.chains import Seeds, Tuning
from ewfit.stats.evidence.bridge import estimate_evidence
from ewfit.stats.priors.joint import names_of
from ewfit.stats.proposal.approximation import Approximation
from ewfit.stats.proposal.modes import find_modes

NOTABLE_SHARE = 0.01
# The minimiser starts from this many of the highest peaks, and from the best draw.
MOST_STARTS = 16


def summarise(
    posterior: Posterior, tuning: Tuning, result: Result, resumed_from: int, threads: int | None
) -> Summary:
    problem, density, scale = result.problem, posterior.density, posterior.scale
    draws = describe_result(result, threads)
    points = draws.chains.reshape(-1, density.dimension)
    approximation = Approximation.from_tuning(tuning)

    best_draw = points[result.statistic("log_likelihood")[:, :: draws.step].argmax()]
    peaks = scale.back(approximation.modes[:MOST_STARTS])
    best = best_fit(posterior, np.vstack([peaks, best_draw]))
    chains = scale.forth(draws.chains)
    evidence = estimate_evidence(
        scale.density, approximation.mixture, Seeds(result.seed).evidence(), chains
    )
    modes, jumps, modes_communicate = summarise_modes(posterior, approximation, chains)
    marks = marks_at(posterior, result, points)
    quantities = summarise_quantities(result, draws, marks)

    faults = list(convergence_faults(problem, quantities, modes_communicate))
    cut_by_tables = list(higgs_range_warnings(posterior, points))
    remarks = [*universality_warnings(posterior, points), *cut_by_tables]
    remarks += [
        warning
        for name, bounds in result.ranges.items()
        if name not in marks.prior_driven and not (name == "mH" and cut_by_tables)
        for warning in edge_warnings(name, bounds, draws.descriptions[name].edge_heights)
    ]
    remarks += marks.warnings
    if not evidence.reliable:
        remarks.append("the weights behind ln evidence are too uneven to trust; raise draws")

    return Summary(
        name=problem.name,
        title=problem.title,
        models=tuple(source.name for source in problem.models),
        method=problem.method,
        seed=result.seed,
        **dataclasses.asdict(problem.lengths),
        resumed_from=resumed_from,
        converged=not faults,
        warnings=(*faults, *remarks),
        acceptance=float(result.statistic("acceptance").mean()),
        parameters=density.names,
        fixed=dict(problem.fixed),
        quantities=quantities,
        correlation=draws.correlation,
        chi2_min=best.chi2_min,
        dof=best.dof,
        p_value=best.p_value,
        map_point=quantities_at(posterior, best.map_point),
        ml_point=quantities_at(posterior, best.ml_point),
        ln_evidence=EvidenceSummary(
            evidence.value,
            math.hypot(evidence.error, posterior.log_prior_norm_error),
            bool(evidence.reliable) and not faults,
        ),
        modes=modes,
        jumps=jumps,
        flat_directions=marks.flat.directions,
        outside_range=marks.outside_range,
    )


def quantities_at(posterior: Posterior, point: Floats) -> dict[str, float]:
    values = np.append(point, posterior.predict(point, posterior.stored))
    return dict(zip((*posterior.names, *posterior.stored), values.tolist(), strict=True))


def summarise_quantities(
    result: Result, draws: DescribedDraws, marks: Marks
) -> dict[str, QuantitySummary]:
    problem = result.problem
    inflations = error_inflations(problem.data, result.draws)
    priors = {name: str(prior) for key, prior in problem.priors.items() for name in names_of(key)}
    measured: dict[str, list[MeasurementSummary]] = {name: [] for name in result.names}
    for each in problem.data:
        errors = (each.error_up, each.error_down, each.flat_error)
        measured[each.quantity].append(
            MeasurementSummary(each.name, each.value, *errors, inflations.get(each.name))
        )
    return {
        name: QuantitySummary(
            **vars(description.marginal),
            **vars(description.diagnostics),
            tex=result.quantities[name].tex,
            unit=result.quantities[name].unit,
            prior=priors.get(name),
            measurements=tuple(measured[name]),
            prior_driven=name in marks.prior_driven,
            extrapolated=name in marks.extrapolated,
            undefined=description.undefined,
        )
        for name, description in draws.descriptions.items()
    }


def summarise_modes(
    posterior: Posterior, approximation: Approximation, chains: Floats
) -> tuple[tuple[ModeSummary, ...], int, bool]:
    """The modes that the chains visit, their jumps, and whether those join all that matter.

    The chains are given in the coordinates of the posterior's `scale`.
    """
    modes = find_modes(posterior.scale.density, approximation, chains)
    labels = modes.labels(chains)
    shares = [(labels == mode).mean(axis=1) for mode in range(len(modes.peaks))]
    found = [
        ModeSummary(quantities_at(posterior, peak), float(share.mean()), tuple(share.tolist()))
        for peak, share in zip(posterior.scale.back(modes.peaks), shares, strict=True)
        if share.any()
    ]
    found.sort(key=lambda mode: -mode.weight)
    if len(modes.peaks) == 1:
        return tuple(found), 0, True
    from ewfit.stats.summaries.markov import mode_jumps  # most fits are spared SciPy's graphs

    jumps = mode_jumps(labels, np.flatnonzero(modes.expected_weights > NOTABLE_SHARE).tolist())
    return tuple(found), jumps.total, jumps.communicate
