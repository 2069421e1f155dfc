"""Compares fits of different models to the same data."""

import math
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath

import numpy as np

from ewfit.analyses.common.cautions import evidence_warnings, fit_warnings, issued, notable
from ewfit.analyses.compare.comparable import distinct, prior_texts, require_same_data
from ewfit.analyses.compare.prior_width import WIDTHS, own_new_physics, width_curve
from ewfit.analyses.compare.result import ComparedModel, Comparison, Decision
from ewfit.errors import InputError, unknown_name
from ewfit.fit.density.likelihood import Likelihood
from ewfit.fit.density.many_parameters import MANY_LINEAR, has_many_parameters
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.result import Result, ResultOrFile, opened
from ewfit.fit.statements.significance import significance
from ewfit.fit.statements.stated import FEW_DRAWS
from ewfit.stats.chains import Seeds
from ewfit.stats.evidence.bridge import MOST_POSTERIOR_DRAWS
from ewfit.stats.evidence.cross_checks import CrossCheck, laplace, prior_monte_carlo, savage_dickey
from ewfit.stats.evidence.decisions import (
    DecisionRule,
    Estimate,
    InformationCriteria,
    information_criteria,
    jeffreys_grade,
    model_probabilities,
)
from ewfit.stats.priors.joint import names_of
from ewfit.stats.significance import Significance

NARROWEST, WIDEST = 1e-6, 1e6


def rules_for(
    rivals: int, prior_odds: float | Sequence[float], cost_10: float, cost_01: float
) -> list[DecisionRule]:
    odds = np.ravel(prior_odds).tolist()
    if len(odds) not in (1, rivals):
        raise InputError(
            f"there are {len(odds)} prior odds for {rivals + 1} models; give one number, "
            "or one for each model after the first"
        )
    return [DecisionRule(each, cost_10, cost_01) for each in odds * (rivals // len(odds))]


def decide(ln_b: Estimate, rule: DecisionRule, reference: str, rival: str) -> Decision:
    thresholds = DecisionRule(rule.prior_odds).threshold, rule.threshold
    by_map, by_cost = (rival if ln_b.value > each else reference for each in thresholds)
    is_marginal = any(abs(ln_b.value - each) < 2 * ln_b.error for each in thresholds)
    return Decision(by_map, by_cost, rule.threshold, is_marginal)


def criteria(result: Result) -> InformationCriteria:
    """As in HEPfit, ln L is zero where every prediction equals its measurement."""
    log_norm = Likelihood(result.problem.data).log_norm
    return information_criteria(result.statistic("log_likelihood") - log_norm)


def significance_of(result: Result) -> Significance | None:
    """A result of an earlier version has not stored it."""
    summary = result.summary
    if summary.significance or not (result.problem.models and result.problem.sampled):
        return summary.significance
    return significance(result.problem, summary, result.points(at_most=FEW_DRAWS))


def nested_check(result: Result, reference: Result) -> CrossCheck:
    """The Savage-Dickey ln B, whichever of the two fits has the more parameters."""
    smaller, larger = sorted((reference, result), key=lambda each: len(each.problem.sampled))
    point = {
        name: smaller.problem.fixed.get(name, larger.problem.model.parameters[name].default)
        for name in larger.problem.sampled
        if name not in smaller.problem.sampled
    }
    if len(point) >= MANY_LINEAR:
        return CrossCheck.judged(
            math.nan, math.nan, f"the models differ by {len(point)} parameters"
        )
    lengths = larger.problem.lengths
    step = math.ceil(lengths.chains * lengths.draws / MOST_POSTERIOR_DRAWS)
    draws = np.stack([larger.draws(n)[:, ::step].copy() for n in larger.problem.sampled], axis=-1)
    densities = Posterior(larger.problem).density, Posterior(smaller.problem).density
    check = savage_dickey(*densities, point, draws, larger.seed)
    sign = 1 if larger is result else -1
    return CrossCheck(sign * check.value, check.error, check.reliable, check.remark)


def checks_of(result: Result, reference: Result | None) -> dict[str, CrossCheck]:
    posterior = Posterior(result.problem)
    density, checks = posterior.density, {}
    if has_many_parameters(posterior):
        from ewfit.fit.density.linearisation import annealing_check  # others are spared its import

        checks["annealing"] = annealing_check(posterior, Seeds(result.seed))
    elif density.dimension:  # else the evidence is the likelihood, and exact
        checks["laplace"] = laplace(density, result.seed)
        checks["prior_monte_carlo"] = prior_monte_carlo(density, result.seed)
    if reference and (density.dimension or reference.problem.sampled):
        checks["savage_dickey"] = nested_check(result, reference)
    return checks


def doubts(result: Result, label: str) -> list[str]:
    if not math.isfinite(result.summary.ln_evidence.value):
        raise InputError(f"{label} has no finite evidence; run it again with more draws")
    return fit_warnings(result, label) + evidence_warnings(result, label)


def require_widenable(fits: Sequence[Result], vary: Sequence[str]) -> None:
    """Refuse a name in `vary` whose prior no curve could widen alone."""
    pairs = [(fit.problem, fits[0].problem) for fit in fits[1:]]
    keys = [key for a, b in pairs for key in (*own_new_physics(a, b), *own_new_physics(b, a))]
    known = dict.fromkeys(name for key in keys for name in names_of(key))
    for name in vary:
        if name not in known:
            raise unknown_name("new-physics prior to vary", name, known)
    for names in map(names_of, keys):
        if set(names) & set(vary) and not set(names) <= set(vary):
            raise InputError(f"{', '.join(names)} share one prior; vary them all, or none")


def compare(
    results: Sequence[ResultOrFile] | Mapping[str, ResultOrFile],
    *,
    prior_odds: float | Sequence[float] = 1.0,
    cost_10: float = 1.0,
    cost_01: float = 1.0,
    widths: Sequence[float] = WIDTHS,
    vary: Sequence[str] = (),
    test_inputs: bool = False,
    cross_checks: bool = False,
    progress: Callable[[float], None] | None = None,
) -> Comparison:
    """Bayes factors and decisions for results, or their files, against the first of them.

    A mapping gives them labels. `prior_odds` is p(model) / p(first): one number, or one for each
    model after the first. `cost_10` is the cost of choosing a model when the first is true, and
    `cost_01` that of the opposite mistake. `widths` are the factors on the new-physics priors,
    or on those of the parameters in `vary` alone. Fits that give an input different priors are
    refused, unless `test_inputs` is set.
    """
    sources = list(results.values()) if isinstance(results, Mapping) else results
    if isinstance(sources, Result | str | os.PathLike) or len(sources) < 2:
        raise InputError("a comparison needs two or more results; give the reference first")
    rules = rules_for(len(sources) - 1, prior_odds, cost_10, cost_01)
    if not all(NARROWEST <= factor <= WIDEST for factor in widths):
        raise InputError(f"widths are factors on a prior, from {NARROWEST:g} to {WIDEST:g}")
    fits = list(map(opened, sources))
    paths = [str(fit.path or fit.problem.name) for fit in fits]
    files = distinct(paths)
    stems = [fit.path.stem if fit.path else fit.problem.name for fit in fits]
    tails = ["/".join(PurePath(path).parts[-2:]) for path in paths]
    labels = list(results) if isinstance(results, Mapping) else distinct(stems, tails)
    warnings: list[str] = []
    for fit, label in zip(fits[1:], labels[1:], strict=True):
        warnings += require_same_data(
            fits[0].problem, fit.problem, (labels[0], label), test_inputs=test_inputs
        )
    vary = [vary] if isinstance(vary, str) else vary
    require_widenable(fits, vary)
    warnings += issued(text for each in zip(fits, labels, strict=True) for text in doubts(*each))

    evidences = [fit.summary.ln_evidence for fit in fits]
    odds = [1.0, *(rule.prior_odds for rule in rules)]
    probabilities = model_probabilities([each.value for each in evidences], odds)
    priors = [prior_texts(fit.problem) for fit in fits]
    sampled = {name for fit in fits for name in fit.problem.sampled}
    shared = {n: text for n, text in priors[0].items() if all(p.get(n) == text for p in priors)}
    scores = [criteria(fit) for fit in fits]
    models = []
    for k, (fit, evidence) in enumerate(zip(fits, evidences, strict=True)):
        error = math.hypot(evidence.error, evidences[0].error) if k else 0.0
        ln_b = Estimate(evidence.value - evidences[0].value, error)
        curve, remarks = width_curve(fit, fits[0], sorted(set(map(float, widths))), vary)
        warnings += issued(f"{labels[k]} {remark}" for remark in remarks)
        models.append(
            ComparedModel(
                file=files[k],
                label=labels[k],
                title=fit.problem.title,
                converged=fit.summary.converged,
                reliable=evidence.reliable,
                outside_range=notable(fit.summary.outside_range),
                priors={
                    name: text
                    for name, text in priors[k].items()
                    if name not in shared
                    and (name in sampled or any(p.get(name, text) != text for p in priors))
                },
                ln_evidence=Estimate(evidence.value, evidence.error),
                ln_bayes_factor=ln_b,
                jeffreys=jeffreys_grade(ln_b.value) if k else None,
                prior_odds=odds[k],
                probability=float(probabilities[k]),
                decision=decide(ln_b, rules[k - 1], files[0], files[k]) if k else None,
                chi2_min=fit.summary.chi2_min,
                dof=fit.summary.dof,
                delta_chi2=fit.summary.chi2_min - fits[0].summary.chi2_min,
                significance=significance_of(fit),
                dic=scores[k].dic,
                delta_dic=scores[k].dic - scores[0].dic,
                ic=scores[k].ic,
                delta_ic=scores[k].ic - scores[0].ic,
                prior_width=curve,
                cross_checks=checks_of(fit, fits[0] if k else None) if cross_checks else {},
            )
        )
        if progress:
            progress((k + 1) / len(fits))
    return Comparison(
        tuple(models),
        {name: text for name, text in shared.items() if name in sampled},
        files[int(probabilities.argmax())],
        cost_10,
        cost_01,
        all(m.converged and m.reliable and all(p.reliable for p in m.prior_width) for m in models),
        tuple(warnings),
    )
