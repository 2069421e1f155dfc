"""Compares fits of different models to the same data."""

import math
import os
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ewfit.analyses.compare.comparable import distinct, prior_texts, require_same_data
from ewfit.analyses.compare.prior_width import WIDTHS, width_curve
from ewfit.analyses.compare.result import ComparedModel, Comparison, Decision
from ewfit.errors import InputError, warn
from ewfit.fit.likelihood import Likelihood
from ewfit.fit.posterior import Posterior
from ewfit.fit.result import Result, opened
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

Source = Result | str | os.PathLike[str]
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


def nested_check(result: Result, reference: Result) -> CrossCheck:
    """The Savage-Dickey ln B, whichever of the two fits has the more parameters."""
    smaller, larger = sorted((reference, result), key=lambda each: len(each.problem.sampled))
    point = {
        name: smaller.problem.fixed.get(name, larger.problem.model.parameters[name].default)
        for name in larger.problem.sampled
        if name not in smaller.problem.sampled
    }
    lengths = larger.problem.lengths
    step = math.ceil(lengths.chains * lengths.draws / MOST_POSTERIOR_DRAWS)
    draws = np.stack([larger.draws(n)[:, ::step].copy() for n in larger.problem.sampled], axis=-1)
    densities = Posterior(larger.problem).density, Posterior(smaller.problem).density
    check = savage_dickey(*densities, point, draws, larger.seed)
    sign = 1 if larger is result else -1
    return CrossCheck(sign * check.value, check.error, check.reliable, check.remark)


def checks_of(result: Result, reference: Result | None) -> dict[str, CrossCheck]:
    density = Posterior(result.problem).density
    return {
        "laplace": laplace(density, result.seed),
        "prior_monte_carlo": prior_monte_carlo(density, result.seed),
    } | ({"savage_dickey": nested_check(result, reference)} if reference else {})


def doubts(result: Result, file: str) -> list[str]:
    summary, found = result.summary, []
    if not math.isfinite(summary.ln_evidence.value):
        raise InputError(f"{file} has no finite evidence; run it again with more draws")
    if not summary.converged:
        found.append(f"{file} has not converged: {summary.warnings[0]}")
    if not summary.ln_evidence.reliable:
        found.append(f"the evidence of {file} rests on too few points to trust; raise its draws")
    return found


def compare(
    results: Sequence[Source] | Mapping[str, Source],
    *,
    prior_odds: float | Sequence[float] = 1.0,
    cost_10: float = 1.0,
    cost_01: float = 1.0,
    widths: Sequence[float] = WIDTHS,
    cross_checks: bool = False,
    progress: Callable[[float], None] | None = None,
) -> Comparison:
    """Bayes factors and decisions for results, or their files, against the first of them.

    A mapping gives them labels. `prior_odds` is p(model) / p(first): one number, or one for each
    model after the first. `cost_10` is the cost of choosing a model when the first is true, and
    `cost_01` that of the opposite mistake. `widths` are the factors on the new-physics priors.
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
    labels = list(results) if isinstance(results, Mapping) else distinct(stems, paths)
    for fit, file in zip(fits[1:], files[1:], strict=True):
        require_same_data(fits[0].problem, fit.problem, (files[0], file))
    warnings = [text for fit, file in zip(fits, files, strict=True) for text in doubts(fit, file)]
    for text in warnings:
        warn(text)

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
        curve = width_curve(fit, fits[0], sorted(set(map(float, widths))), files[k])
        models.append(
            ComparedModel(
                file=files[k],
                label=labels[k],
                title=fit.problem.title,
                converged=fit.summary.converged,
                reliable=evidence.reliable,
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
        all(model.converged for model in models),
        tuple(warnings),
    )
