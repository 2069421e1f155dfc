"""What is wrong with a fit, and what to change."""

import math
from collections.abc import Iterator, Mapping

from ewfit.fit.summary.best_fit import BestFit
from ewfit.fit.summary.values import EvidenceSummary, QuantitySummary
from ewfit.inputs.problem import Problem
from ewfit.stats.evidence.bridge import LARGEST_ERROR
from ewfit.stats.summaries.diagnostics import MAX_R_HAT, MIN_ESS


def convergence_faults(
    problem: Problem, quantities: Mapping[str, QuantitySummary], modes_communicate: bool
) -> Iterator[str]:
    """Every reason for which the chains have not converged."""
    parameters = {name: quantities[name] for name in problem.sampled}
    if any(math.isnan(each.r_hat) for each in parameters.values()):
        yield "the chains are too short to judge; raise draws under [sampler]"
        return
    if stuck := [name for name, each in parameters.items() if each.sd == 0]:
        yield f"{stuck[0]} never moves; raise draws under [sampler], or fix it at a number"
    other_method = "" if problem.method == "tempered" else ", or try method = tempered"
    if not modes_communicate:
        remedy = "raise draws" if problem.method == "tempered" else "set method = tempered"
        yield f"the chains do not move between all the modes; {remedy} under [sampler]"

    # An observable with gaps has no whole chains to judge.
    judged = {name: each for name, each in quantities.items() if not each.undefined}
    r_hat, name = max((each.r_hat, name) for name, each in judged.items())
    if r_hat > MAX_R_HAT:
        yield (
            f"R-hat of {name} is {r_hat:.4f}, above {MAX_R_HAT}; "
            f"raise draws and burn_in under [sampler]{other_method}"
        )
    ess, name = min((min(each.ess, each.ess_tail), name) for name, each in judged.items())
    if ess < MIN_ESS:
        kind = "" if ess == judged[name].ess else " in its tails"
        enough = float(f"{problem.lengths.draws * 2 * MIN_ESS / max(ess, 1):.1g}")
        yield (
            f"the effective sample size of {name} is {math.floor(ess)}{kind}, below {MIN_ESS}; "
            f"raise draws under [sampler] to {enough:.0f} or more"
        )


def result_faults(evidence: EvidenceSummary, best: BestFit, share_error: float) -> Iterator[str]:
    """The numbers that can fail although the chains pass. `share_error` is of the allowed prior."""
    if share_error >= LARGEST_ERROR:
        yield (
            "the model allows too small a share of the prior to count, which leaves ln evidence "
            "uncertain; narrow the priors to where it is allowed"
        )
    elif not evidence.reliable:
        yield "the weights behind ln evidence are too uneven to trust; raise draws under [sampler]"
    if not best.is_reached:
        yield (
            "chi2 was still falling at the limit on Newton steps, so chi2_min is too high; "
            "narrow the priors, or fix a parameter that the data leave free"
        )
