"""Finds a signal strength that takes all Higgs rates to scale alike, in a fit where they do not."""

from contextlib import suppress

import numpy as np

from ewfit.errors import InputError
from ewfit.fit.checks.trial import Fit, Objection
from ewfit.inputs.config.probes import probe_points
from ewfit.inputs.problem import Problem
from ewfit.physics.higgs.names import parse_rate
from ewfit.prediction.predictions import predictions

# The decays that decide such a measurement, and the modes that do if it is inclusive.
DECAYS = ("gamgam", "ZZ", "WW", "tautau", "bb")
MODES = ("ggF", "VBF", "WH", "ZH", "ttH")
# The rates may differ by this share of the measurement's error.
TOLERATED = 0.1


def unequal_rates(problem: Problem, _: Fit) -> Objection | None:
    """The experiment weighs the channels by their precision, which no prediction can follow."""
    for row in problem.data if problem.models else ():
        if not (rate := parse_rate(row.quantity)) or rate.decay != "all":
            continue
        modes = MODES if rate.production == "inclusive" else [rate.production]
        names = [f"mu_{mode}_{decay}" for mode in modes for decay in DECAYS]
        for point in probe_points(problem):
            with suppress(InputError):  # the model rules this point out
                values = list(predictions(problem.model, point, names).values())
                if np.ptp(values) > TOLERATED * row.total_error:
                    refusal = InputError(
                        f"{row.name} takes all Higgs rates to scale alike, and in this fit they do "
                        "not; use a set with the rates by channel, such as higgs_cms_run2_138fb",
                        problem.locations.get(row.data_set),
                    )
                    return Objection([row.name], "which takes all rates to scale alike", refusal)
    return None
