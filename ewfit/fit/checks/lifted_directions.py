"""Finds combinations of Wilson coefficients that only running and loops let the data see.

They are lifted weakly, and differently at each order, so an interval that rests on one is fragile.
"""

from collections.abc import Sequence

import numpy as np

from ewfit.inputs.problem import Problem
from ewfit.physics.model import Model
from ewfit.prediction.plan import Plan

# Relative to the largest: slopes and singular values below this are rounding errors.
ROUNDING = 1e-8
MOST_NAMED = 6


def wilson_coefficients(problem: Problem) -> list[str]:
    """The SMEFT coefficients that a problem samples. This runs no plug-in."""
    for source in problem.models:
        if source.name == "smeft":
            names = source.load().with_options(problem.options.get("smeft", {})).own_names
            return [name for name in problem.sampled if name in names]
    return []


def on_lifted_directions(problem: Problem) -> list[str]:
    """Coefficients that each act at tree level, but cancel there in some combination."""
    names, stated = wilson_coefficients(problem), problem.conventions
    if (
        len(names) < 2
        or not stated
        or not (stated.values["scale"] or stated.values["order"] != "tree")
    ):
        return []
    smeft = [source.load() for source in problem.models if source.name == "smeft"]
    options = {"smeft": {"flavour": stated.values["flavour"]}}
    tree = Model(smeft, theory=problem.theory, options=options)
    if not (rows := [each for each in problem.data if tree.predicts(each.quantity)]):
        return []
    plan = Plan(tree, [each.quantity for each in rows])
    needed = {name for sector in plan.sectors for name in sector.needs}
    names = [name for name in names if name in needed]
    centre = {name: each.default for name, each in tree.parameters.items()}
    found = [plan.at(centre | step) for step in [{}, *({name: 0.1} for name in names)]]
    pulls = np.array([[at[each.quantity] / each.total_error for each in rows] for at in found])
    slopes = pulls[1:] - pulls[0]
    sizes = np.linalg.norm(slopes, axis=1)
    acts = sizes > ROUNDING * sizes.max(initial=0)
    if acts.sum() < 2:
        return []
    vectors, singular, _ = np.linalg.svd(slopes[acts] / sizes[acts, None])
    flat = vectors[:, np.sum(singular > ROUNDING * singular[0]) :]
    return np.array(names)[acts][np.linalg.norm(flat, axis=1) > 1e-4].tolist()


def lifted_warning(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)
    return (
        f"{', '.join(names[:MOST_NAMED])}{more} lie on flat directions of the tree level, which "
        "only running and loops lift, so their marginal intervals depend on the order or the prior"
    )
