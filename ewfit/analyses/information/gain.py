"""What the data of one fit teach: the Fisher matrix, and the divergence from prior to posterior."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ewfit.analyses.common.cautions import evidence_warnings, fit_warnings, issued
from ewfit.arrays import Floats
from ewfit.compiled.table import LOG_LIKELIHOOD
from ewfit.errors import InputError
from ewfit.fit.density.objective_priors import information_of
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.result import Result, ResultOrFile, opened
from ewfit.physics.quantity import Quantity
from ewfit.serialise import jsonable
from ewfit.stats.fisher import least_errors
from ewfit.stats.priors.joint import names_of
from ewfit.stats.priors.space import ParameterSpace
from ewfit.stats.summaries.divergences import Divergence, information_gain, marginal_gain

PRIOR_DRAWS = 100_000


@dataclass(frozen=True)
class ParameterInformation:
    """`cramer_rao` is the least error that the Fisher matrix allows; `kl` is of the marginal."""

    quantity: Quantity = field(repr=False)
    best: float
    sd: float
    cramer_rao: float
    kl: float
    prior_driven: bool
    """It lies on a flat direction."""


@dataclass(frozen=True, eq=False)
class Information:
    """What `ewfit information RESULT` shows. Matrices run over `parameters`."""

    name: str
    converged: bool
    """The chains, and the evidence behind `kl`."""
    warnings: tuple[str, ...]
    kl: Divergence
    """KL(posterior ‖ prior) of all parameters together."""
    parameters: dict[str, ParameterInformation]
    fisher: Floats = field(repr=False)
    """At the maximum of the posterior."""
    terms: dict[str, Floats] = field(repr=False)
    """The part of `fisher` from each measurement and each Gaussian prior. They add up to it."""

    @property
    def shares(self) -> dict[str, dict[str, float]]:
        """Each term's share of each diagonal element, which is NaN where that is zero.

        That is the information on a parameter with all the others fixed.
        """
        with np.errstate(invalid="ignore"):
            return {
                name: self.named(term.diagonal() / self.fisher.diagonal())
                for name, term in self.terms.items()
            }

    def named(self, values: Any) -> dict[str, Any]:
        return dict(zip(self.parameters, values, strict=True))

    def to_json(self) -> dict[str, Any]:
        fields = ("best", "sd", "cramer_rao", "kl", "prior_driven")
        parameters = {
            name: {key: getattr(each, key) for key in fields}
            for name, each in self.parameters.items()
        }
        return jsonable(
            {
                "name": self.name,
                "converged": self.converged,
                "warnings": self.warnings,
                "kl": self.kl,
                "parameters": parameters,
                "fisher": self.named(map(self.named, self.fisher)),
                "shares": self.shares,
            }
        )


def fisher_terms(posterior: Posterior, point: Floats) -> dict[str, Floats]:
    """Measurement k has Jₖᵀ (C⁻¹ J)ₖ, made symmetric, where J holds the predictions' slopes."""
    data, space = posterior.problem.data, ParameterSpace(posterior.prior)
    space.lower, space.upper = posterior.bounds()
    below, above, lengths = space.steps(point[None], range(len(point)))
    rows = [LOG_LIKELIHOOD, *(posterior.predictor.rows[name] for name in posterior.measured)]
    # Unlike `Posterior.predict`, this also steps into what a scenario rules out.
    low, high = (
        posterior.predictor.pipeline.evaluate(posterior.rows, side[:, 0].T, rows)
        for side in (below, above)
    )
    if not np.isfinite([low, high]).all():
        raise InputError(
            "the model has no prediction right beside the best fit, so there is no Fisher matrix; "
            "end the prior where the predictions end"
        )
    slopes = (high - low)[1:] / lengths.ravel()
    roots = np.sqrt([information_of(each) for each in data])[:, None]
    weighted = roots * slopes
    for block in (block for block in data.blocks() if len(block) > 1):
        weighted[block] = np.linalg.solve(data.block_correlation(block), weighted[block])
    weighted *= roots
    products = slopes[:, :, None] * weighted[:, None, :]
    terms = dict(zip(data.names, (products + products.mT) / 2, strict=True))
    for key, prior in posterior.prior.items():
        if prior.is_constraint:
            is_own = np.isin(posterior.names, names_of(key))
            terms[f"prior of {', '.join(names_of(key))}"] = space.constraints * is_own[:, None]
    return terms


def parameter_gains(result: Result, posterior: Posterior, names: Sequence[str]) -> dict[str, float]:
    """KL(posterior ‖ prior) of each named parameter alone."""
    is_cut = posterior.log_prior_norm < 0
    allowed = posterior.sample_prior(np.random.default_rng(0), PRIOR_DRAWS) if is_cut else None
    return {
        name: marginal_gain(
            result.draws(name),
            posterior.prior.marginal(name),
            None if allowed is None else allowed[:, posterior.names.index(name)],
        )
        for name in names
    }


def information(result: ResultOrFile) -> Information:
    """The Fisher matrix with each measurement's share, and the gain from prior to posterior."""
    result = opened(result)
    posterior, summary = Posterior(result.problem), result.summary
    names, evidence = posterior.names, summary.ln_evidence
    terms = fisher_terms(posterior, np.array([summary.map_point[name] for name in names]))
    fisher = sum(terms.values(), np.zeros((len(names), len(names))))
    gains = parameter_gains(result, posterior, names)
    parameters = {
        name: ParameterInformation(
            result.quantity(name),
            summary.map_point[name],
            summary.quantities[name].sd,
            error,
            gains[name],
            summary.quantities[name].prior_driven,
        )
        for name, error in zip(names, least_errors(fisher), strict=True)
    }
    gain = information_gain(result.statistic("log_likelihood"), evidence.value, evidence.error)
    warnings = issued(fit_warnings(result) + evidence_warnings(result))
    converged = summary.converged and evidence.reliable
    return Information(summary.name, converged, warnings, gain, parameters, fisher, terms)
