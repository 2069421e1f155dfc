"""A proposal's frame is found again if the first ones saw too little of the posterior."""

import ewfit
from ewfit.analyses.common.refit import refit
from ewfit.stats.proposal.approximation import GOOD_EFFICIENCY


def test_the_fit_without_any_input_gets_an_efficient_proposal(short_fit):
    # Its ridge bends only far from the peak, above mH = 600 GeV.
    inputs = ["mZ", "mH", "mt", "alpha_s", "dalpha_had5"]
    found, converged = refit(ewfit.Result.open(short_fit("sm")), inputs, [])
    assert converged
    assert found.summary.search.efficiency > GOOD_EFFICIENCY
