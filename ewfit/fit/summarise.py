"""Works out a fit's summary from its draws."""

import dataclasses
import math
from collections.abc import Iterator, Mapping

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.best_fit import best_fit
from ewfit.fit.flat_directions import flat_directions
from ewfit.fit.inflation import error_inflations
from ewfit.fit.posterior import Posterior
from ewfit.fit.result import Result
from ewfit.fit.summary import (
    EvidenceSummary,
    MeasurementSummary,
    ModeSummary,
    QuantitySummary,
    Summary,
)
from ewfit.physics.catalogue import exceeded_ranges
from ewfit.physics.standard_model.parameters import INPUTS
from ewfit.stats.approximation import Approximation
from ewfit.stats.chains import Seeds
from ewfit.stats.diagnostics import MAX_R_HAT, MIN_ESS, Diagnostics, diagnose
from ewfit.stats.evidence import estimate_evidence
from ewfit.stats.intervals import Marginal, Shape
from ewfit.stats.markov import mode_jumps
from ewfit.stats.modes import find_modes
from ewfit.stats.priors.joint import names_of

# What needs whole points, rather than one quantity at a time, uses at most this many.
MOST_POINTS = 2**17
# The density at a bound, over the highest, from which a posterior counts as piled against it.
PILED = 0.1
NOTABLE_SHARE = 0.01
NO_INTERVAL = (math.nan, math.nan)
UNDEFINED = Marginal(*[math.nan] * 4, NO_INTERVAL, NO_INTERVAL, (), (), None, None)  # type: ignore[call-arg]


def describe_draws(
    draws: Floats, bounds: tuple[float, float]
) -> tuple[Marginal, Diagnostics, float, tuple[float, float]]:
    """With the share that has no formula, and the relative density at each bound."""
    if np.ptp(draws) < 1e-14 * abs(draws.flat[0]):
        draws = np.full_like(draws, draws.flat[0])  # a constant, but for rounding
    is_defined = np.isfinite(draws)
    defined = draws[is_defined]
    if not len(defined):
        return UNDEFINED, Diagnostics(math.nan, math.nan, math.nan, math.nan), 1.0, (0.0, 0.0)
    diagnostics = diagnose(draws if len(defined) == draws.size else defined)
    defined.sort()
    shape = Shape(defined, *bounds, diagnostics.ess)
    return shape.marginal(), diagnostics, 1 - len(defined) / draws.size, shape.edge_heights()


def convergence_warnings(quantities: Mapping[str, QuantitySummary]) -> Iterator[str]:
    if any(math.isnan(each.r_hat) for each in quantities.values()):
        yield "the chains are too short to judge; raise draws under [sampler]"
        return
    name = max(quantities, key=lambda name: quantities[name].r_hat)
    if quantities[name].r_hat > MAX_R_HAT:
        yield (
            f"R-hat of {name} is {quantities[name].r_hat:.3f}, above {MAX_R_HAT}; "
            "raise draws and burn_in under [sampler], or try method = tempered"
        )
    ess, name = min((min(each.ess, each.ess_tail), name) for name, each in quantities.items())
    if ess < MIN_ESS:
        yield (
            f"the effective sample size of {name} is {ess:.0f}, below {MIN_ESS}; "
            f"raise draws under [sampler] about {math.ceil(2 * MIN_ESS / max(ess, 1))} times"
        )


def correlations(names: tuple[str, ...], points: Floats) -> dict[str, dict[str, float]]:
    with np.errstate(divide="ignore", invalid="ignore"):
        offsets = points - points.mean(axis=0)
        products = offsets.T @ offsets
        lengths = np.sqrt(np.diagonal(products))
        lengths = np.where(np.ptp(points, axis=0) > 1e-14 * np.abs(points[0]), lengths, np.nan)
        matrix = np.clip(products / np.outer(lengths, lengths), -1, 1).tolist()
    return {a: dict(zip(names, row, strict=True)) for a, row in zip(names, matrix, strict=True)}


def summarise(
    posterior: Posterior, result: Result, resumed_from: int = 0, threads: int | None = None
) -> Summary:
    problem, density, lengths = result.problem, posterior.density, result.problem.lengths
    step = math.ceil(lengths.chains * lengths.draws / MOST_POINTS)
    thinned = np.stack([result.draws(name)[:, ::step].copy() for name in result.names], axis=-1)
    chains = thinned[..., : density.dimension]
    points = chains.reshape(-1, density.dimension)

    approximation = Approximation.from_tuning(result.tuning)
    modes = find_modes(density, approximation, chains)
    labels = modes.labels(chains)
    jumps = mode_jumps(labels, np.flatnonzero(modes.expected_weights > NOTABLE_SHARE).tolist())
    shares = (labels[..., None] == np.arange(len(modes.peaks))).mean(axis=1).T
    best_draw = points[result.statistic("log_likelihood")[:, ::step].argmax()]
    best = best_fit(posterior, np.vstack([approximation.modes[:16], best_draw]))
    evidence = estimate_evidence(
        density, approximation.mixture, Seeds(result.seed).evidence(), chains
    )
    flat = flat_directions(posterior, points)
    inflations = error_inflations(problem.data, result.draws)
    priors = {name: str(prior) for key, prior in problem.priors.items() for name in names_of(key)}

    quantities, remarks = {}, []
    for name, quantity in result.quantities.items():
        bounds = result.bounds(name)
        marginal, diagnostics, undefined, heights = describe_draws(result.draws(name), bounds)
        quantities[name] = QuantitySummary(
            **vars(marginal),
            **vars(diagnostics),
            tex=quantity.tex,
            unit=quantity.unit,
            prior=priors.get(name),
            measurements=tuple(
                MeasurementSummary(
                    m.name, m.value, m.error_up, m.error_down, inflations.get(m.name)
                )
                for m in problem.data
                if m.quantity == name
            ),
            prior_driven=name in flat.prior_driven,
            undefined=undefined,
        )
        edges = [bound for bound, height in zip(bounds, heights, strict=True) if height > PILED]
        if edges and name not in flat.prior_driven:
            remarks.append(
                f"the posterior of {name} is piled against the edge of its prior at "
                f"{' and '.join(f'{edge:g}' for edge in edges)}; "
                "widen the prior, unless that bound is physical"
            )

    inputs = dict(problem.fixed) | dict(zip(density.names, points.T, strict=True))
    outside = {}
    exceeded = exceeded_ranges(result.quantities.values(), {name: inputs[name] for name in INPUTS})
    for name, (low, high), where, affected in exceeded:
        share = outside[f"{low:g} < {name} < {high:g}"] = float(np.mean(where))
        if share > NOTABLE_SHARE:
            remarks.append(
                f"{share:.0%} of the posterior has {name} outside {low:g} to {high:g}, "
                f"the range of the formulas for {', '.join(affected)}"
            )
    if not evidence.reliable:
        remarks.append("the weights behind ln evidence are too uneven to trust; raise draws")
    faults = list(convergence_warnings({name: quantities[name] for name in density.names}))
    if not jumps.communicate:
        faults.append("the chains do not move between all the modes; try method = tempered")

    def named(point: Floats) -> dict[str, float]:
        return dict(zip(result.names, posterior.predict(point, result.names).tolist(), strict=True))

    found = [
        ModeSummary(named(peak), float(share.mean()), tuple(share.tolist()))
        for peak, share in zip(modes.peaks, shares, strict=True)
        if share.any()
    ]
    return Summary(
        name=problem.name,
        title=problem.title,
        models=tuple(source.name for source in problem.models),
        method=problem.method,
        seed=result.seed,
        **dataclasses.asdict(lengths),
        resumed_from=resumed_from,
        converged=not faults,
        warnings=(*faults, *remarks),
        acceptance=float(result.statistic("acceptance").mean()),
        parameters=density.names,
        fixed=dict(problem.fixed),
        quantities=quantities,
        correlation=correlations(result.names, thinned.reshape(-1, len(result.names))),
        chi2_min=best.chi2_min,
        dof=best.dof,
        p_value=best.p_value,
        map_point=named(best.map_point),
        ml_point=named(best.ml_point),
        ln_evidence=EvidenceSummary(
            evidence.value,
            math.hypot(evidence.error, posterior.log_prior_norm_error),
            bool(evidence.reliable),
        ),
        modes=tuple(sorted(found, key=lambda mode: -mode.weight)),
        jumps=jumps.total,
        flat_directions=flat.directions,
        outside_range=outside,
    )
