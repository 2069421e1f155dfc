"""How much an experiment is expected to teach about one parameter, under a given prior."""

import math

import numpy as np
from scipy.special import entr, ndtr

from ewfit.arrays import Floats
from ewfit.errors import InputError
from ewfit.stats.fisher import Experiment
from ewfit.stats.priors.objective import Averaged, objective_prior
from ewfit.stats.priors.space import ParameterSpace, Priors
from ewfit.stats.quadrature import tanh_sinh_rule

CELLS = 200
TAIL = 1e-9
# Where the noise is tabulated: out to this many standard deviations, at this many points to each.
REACH, RESOLUTION = 7, 16
MOST_POINTS = 2**18


def channel_information(edges: Floats, below: Floats) -> float:
    """The mutual information of s and s + unit Gaussian noise. s has the cdf `below` at `edges`."""
    length = edges[-1] - edges[0]
    if length * RESOLUTION > MOST_POINTS:
        # Noise so small leaves the entropy as it is.
        masses, widths = np.diff(below), np.diff(edges)
        entropy = (entr(masses) + masses * np.log(np.where(widths > 0, widths, 1))).sum()
        return float(entropy) - math.log(2 * math.pi * math.e) / 2
    grid = edges[0] + np.arange(math.ceil(length * RESOLUTION) + 2) / RESOLUTION
    masses = np.diff(np.interp(grid[1:], edges, below), prepend=0)
    noise = np.diff(ndtr((np.arange(-REACH * RESOLUTION, REACH * RESOLUTION) + 0.5) / RESOLUTION))
    return max(0.0, float(entr(np.convolve(masses, noise)).sum() - entr(noise).sum()))


def expected_divergence(
    experiment: Experiment, priors: Priors, name: str, repetitions: float = 1
) -> float:
    """The Kullback-Leibler divergence from prior to posterior of `name`, averaged over the data.

    In nats. The estimate of the parameter is taken to be Gaussian in the Fisher distance. That is
    exact for a linear Gaussian model, and for any regular, identifiable one in the limit of many
    repetitions (Clarke and Barron, J. Stat. Plan. Inference 41 (1994) 37). A repetition includes
    the measurements that the other parameters' Gaussian priors stand for. It is NaN if the data
    cannot tell the parameter from the others, as the answer then rests on their priors' ranges.
    """
    if not 0 < repetitions < math.inf:
        raise InputError(f"repetitions must be a positive number, not {repetitions}")
    space = ParameterSpace(priors)
    (axis,) = space.axes(name)
    prior = (objective_prior(experiment, priors) if space.rules else space.stand_in).marginal(name)
    # The parameter's own Gaussian prior is what the data are compared with, not a part of them.
    space.constraints[axis, :] = space.constraints[:, axis] = 0
    averaged = Averaged(experiment, space, name)
    if not averaged.is_identified():
        return math.nan
    edges = prior.ppf(tanh_sinh_rule(CELLS, TAIL)[0])
    edges = np.union1d(edges, np.linspace(edges[0], edges[-1], CELLS // 2))
    middles = (edges[:-1] + edges[1:])[:, None] / 2
    speeds = math.sqrt(repetitions) * averaged.reference(middles)
    return channel_information(np.cumsum(np.r_[0, speeds * np.diff(edges)]), prior.cdf(edges))
