"""Jeffreys and reference priors, from an experiment's Fisher information."""

import math
from collections.abc import Iterator

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.stats.fisher import Experiment, marginal_information, root_determinant
from ewfit.stats.priors.joint import Factor, JointPrior, Key, names_of
from ewfit.stats.priors.placeholders import JointJeffreys, Placeholder, Reference
from ewfit.stats.priors.space import CHUNK, ParameterSpace, Priors
from ewfit.stats.priors.tabulate import ZeroDensityError, tabulate

# The points over which the other parameters are averaged, for one parameter and for several.
NUISANCE_POINTS = 64
JOINT_NUISANCE_POINTS = 16
PROBES = 8
# Data that cannot tell the ends of a range apart by this many standard deviations say nothing.
LEAST_LENGTH = 1e-6
# If the other parameters take all but this share of the information, they can mimic this one.
DEGENERATE = 1e-6


class Averaged:
    """The Fisher information on the parameters of `key`, averaged over the priors of the others.

    Others that have no prior yet get their conditional Jeffreys prior, given those of `key`.
    """

    def __init__(self, experiment: Experiment, space: ParameterSpace, key: Key) -> None:
        self.experiment, self.space, self.own = experiment, space, space.axes(key)
        open_axes = [k for other in space.rules for k in space.axes(other)]
        self.open = [k for k in open_axes if k not in self.own]
        self.probes = space.spread(PROBES)[:, self.own]
        self.nuisances = self.usable_nuisances()

    def crossed(self, values: Floats, nuisances: Floats) -> Floats:
        points = np.tile(nuisances, (len(values), 1))
        points[:, self.own] = values.repeat(len(nuisances), axis=0)
        return points

    def usable_nuisances(self) -> Floats:
        """Points of the prior; from more tries, if the model has predictions at few of them."""
        if len(self.own) == len(self.space.names):
            return self.space.spread(1)
        wanted = NUISANCE_POINTS if len(self.own) == 1 else JOINT_NUISANCE_POINTS
        for tries in (wanted, 8 * wanted, 64 * wanted):
            nuisances = self.space.spread(tries)
            found = self.space.fisher(
                self.experiment, self.crossed(self.probes, nuisances), self.own
            )
            usable = np.isfinite(found[:, 0, 0]).reshape(PROBES, -1).any(axis=0)
            if usable.sum() >= wanted / 2:
                break
        return nuisances[usable][:wanted] if usable.any() else nuisances[:wanted]

    def matrices(self, values: Floats, axes: list[int]) -> Iterator[tuple[Floats, Floats]]:
        """Batches of Fisher matrices and their weights, as (value, nuisance, ...)."""
        count, size = len(self.nuisances), len(axes)
        for batch in np.array_split(values, math.ceil(len(values) * count / CHUNK) or 1):
            points = self.crossed(batch, self.nuisances)
            matrices = self.space.fisher(self.experiment, points, axes)
            weights = np.isfinite(matrices[:, 0, 0]).astype(float)
            matrices = np.nan_to_num(matrices)
            if self.open:
                places = [axes.index(k) for k in self.open]
                weights *= root_determinant(matrices[:, places][:, :, places])
                for k in self.open:
                    weights /= np.exp(self.space.marginals[k].log_density(points[:, k]))
            weights = weights.reshape(-1, count)
            totals = weights.sum(axis=1, keepdims=True)
            yield matrices.reshape(-1, count, size, size), weights / np.where(totals, totals, 1)

    def jeffreys(self, values: Floats) -> Floats:
        """√det of the mean information with the others known, at (value, parameter)."""
        size = len(self.own)
        means = [
            np.einsum("vn,vnij->vij", weights, matrices[..., :size, :size])
            for matrices, weights in self.matrices(values, self.own + self.open)
        ]
        return root_determinant(np.concatenate(means))

    def reference(self, values: Floats) -> Floats:
        """The geometric mean of the root of the information that is left with the others unknown.

        Berger and Bernardo, J. Am. Stat. Assoc. 84 (1989) 200; where the others have priors of
        their own, Sun and Berger, Biometrika 85 (1998) 55.
        """
        means = []
        for known, left, weights in self.informations(values):
            # An exact zero, where a parameter decouples, would make the whole mean zero.
            logs = np.log(np.where(known > 0, np.maximum(left, DEGENERATE * known), 1))
            totals = (weights * (known > 0)).sum(axis=1)
            mean = (weights * logs).sum(axis=1) / np.where(totals, totals, 1)
            means.append(np.where(totals, np.exp(mean / 2), 0))
        return np.concatenate(means)

    def informations(self, values: Floats) -> Iterator[tuple[Floats, Floats, Floats]]:
        """The information with the others known, with them unknown, and the weights."""
        (k,) = self.own
        for matrices, weights in self.matrices(values, list(range(len(self.space.names)))):
            yield matrices[..., k, k], marginal_information(matrices, k), weights

    def is_identified(self) -> bool:
        """Whether the data tell the parameter from the others, over most of the prior."""
        ((known, left, weights),) = self.informations(self.probes)
        return (weights * (left > DEGENERATE * known)).sum() > (weights * (known > 0)).sum() / 2


def shaped(
    experiment: Experiment, space: ParameterSpace, key: Key, rule: Placeholder | JointJeffreys
) -> Factor:
    """The prior that one rule gives."""
    averaged, names = Averaged(experiment, space, key), ", ".join(names_of(key))
    shape = averaged.reference if isinstance(rule, Reference) else averaged.jeffreys
    volume = math.prod(high - low for low, high in rule.ranges)
    unknown = " while the other parameters are unknown" * isinstance(rule, Reference)
    what = f"a combination of {names}" if rule.dimension > 1 else names
    missing = InputError(
        f"{names} = {rule} does not exist: the data carry no information on {what}{unknown}; "
        "add a measurement that does, or choose another prior"
    )
    if isinstance(rule, Reference) and not averaged.is_identified():
        raise missing
    try:
        table = tabulate(shape, rule.ranges)
    except ZeroDensityError:
        raise missing from None
    except InputError as error:
        raise InputError(f"{names} = {rule} cannot be tabulated: {error}") from None
    if table.densities.max() * volume < LEAST_LENGTH**rule.dimension:
        raise missing
    return table if rule.dimension > 1 else table.marginal(0)


def objective_prior(experiment: Experiment, priors: Priors) -> JointPrior:
    """The prior in which each `Jeffreys`, `JointJeffreys` and `Reference` has its shape.

    `priors` has every parameter of the experiment, in order.
    """
    space = ParameterSpace(priors)
    found = {key: shaped(experiment, space, key, rule) for key, rule in space.rules.items()}
    return JointPrior({key: found[key] if key in found else space.stand_in[key] for key in priors})
