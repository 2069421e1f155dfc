"""Works out a fit's summary from its draws."""

import dataclasses
import math

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.misfit import misfit_warnings
from ewfit.fit.prior_cuts import prior_cuts
from ewfit.fit.summary.advice import convergence_faults, result_faults
from ewfit.fit.summary.constraints import constraints_on
from ewfit.fit.summary.descriptions import DescribedDraws, describe_result
from ewfit.fit.summary.domain_edges import domain_faults
from ewfit.fit.summary.exploration import explore_linear, explore_mixture
from ewfit.fit.summary.inflation import error_inflations
from ewfit.fit.summary.marks import Marks, marks_at
from ewfit.fit.summary.physical_bounds import edge_warnings
from ewfit.fit.summary.sampled_fit import SampledFit
from ewfit.fit.summary.values import (
    EvidenceSummary,
    MeasurementSummary,
    ModeSummary,
    QuantitySummary,
    SearchSummary,
    Summary,
)
from ewfit.stats.chains import Seeds, Tuning
from ewfit.stats.evidence.bridge import LARGEST_ERROR, Evidence
from ewfit.stats.linear.verdicts import is_linear, search_faults
from ewfit.stats.priors.joint import names_of
from ewfit.stats.proposal.approximation import GOOD_EFFICIENCY
from ewfit.stats.proposal.modes import Visits
from ewfit.stats.proposal.search import ModeSearch


def summarise(
    posterior: Posterior, tuning: Tuning, result: SampledFit, resumed_from: int, threads: int | None
) -> Summary:
    problem, density = result.problem, posterior.density
    draws = describe_result(result, threads)
    points = draws.chains.reshape(-1, density.dimension)
    search = ModeSearch.from_tuning(tuning)
    assert search is not None  # every method of a fit searches

    best_draw = points[result.statistic("log_likelihood")[:, :: draws.step].argmax()]
    explore = explore_linear if is_linear(tuning) else explore_mixture
    best, found, visits, efficiency = explore(
        posterior, tuning, draws.chains, best_draw, Seeds(result.seed)
    )
    evidence = summarise_evidence(posterior, found)
    marks = marks_at(posterior, result, points)
    quantities = summarise_quantities(result, draws, marks)

    faults = [*search_faults(tuning), *convergence_faults(problem, quantities, visits.is_complete)]
    if not faults:
        faults += result_faults(evidence, best, posterior.log_prior_norm_error)
    cut_off = dict(domain_faults(posterior, points))
    faults += cut_off.values()
    remarks = [
        warning
        for name in result.ranges
        if name not in marks.prior_driven and name not in cut_off
        for warning in edge_warnings(posterior, points, name, draws.descriptions[name].edge_heights)
    ]
    remarks += marks.warnings
    remarks += misfit_warnings(posterior, best.ml_point, best.chi2_min)

    conventions = problem.conventions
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
        ln_evidence=dataclasses.replace(evidence, reliable=evidence.reliable and not faults),
        modes=summarise_modes(posterior, visits),
        jumps=visits.jumps,
        flat_directions=marks.flat.directions,
        outside_range=marks.outside_range,
        prior_cuts=prior_cuts(problem.models),
        theory=problem.theory,
        constraints=constraints_on(posterior, points),
        conventions=dict(conventions.values) if conventions else None,
        conventions_text=conventions.sentence if conventions else "",
        search=SearchSummary(
            search.starts,
            search.finished,
            search.smallest_basin,
            efficiency,
            efficiency < GOOD_EFFICIENCY,
        ),
    )


def quantities_at(posterior: Posterior, point: Floats) -> dict[str, float]:
    values = np.append(point, posterior.predict(point, posterior.stored))
    return dict(zip((*posterior.names, *posterior.stored), values.tolist(), strict=True))


def summarise_quantities(
    result: SampledFit, draws: DescribedDraws, marks: Marks
) -> dict[str, QuantitySummary]:
    problem = result.problem
    inflations = error_inflations(problem.data, result.draws)
    priors = {name: str(prior) for key, prior in problem.priors.items() for name in names_of(key)}
    measured: dict[str, list[MeasurementSummary]] = {name: [] for name in result.names}
    for each in problem.data:
        errors = (each.error_up, each.error_down, each.flat_error)
        bound = each.value_text() if each.is_bound else ""
        measured[each.quantity].append(
            MeasurementSummary(
                each.name, each.value, *errors, inflations.get(each.name), bound, each.last_place
            )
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


def summarise_modes(posterior: Posterior, visits: Visits) -> tuple[ModeSummary, ...]:
    """The modes that the chains visit, heaviest first."""
    found = [
        ModeSummary(quantities_at(posterior, peak), float(share.mean()), tuple(share.tolist()))
        for peak, share in zip(posterior.scale.back(visits.peaks), visits.shares, strict=True)
        if share.any()
    ]
    return tuple(sorted(found, key=lambda mode: -mode.weight))


def summarise_evidence(posterior: Posterior, evidence: Evidence) -> EvidenceSummary:
    error = math.hypot(evidence.error, posterior.log_prior_norm_error)
    return EvidenceSummary(evidence.value, error, bool(evidence.reliable and error < LARGEST_ERROR))
