"""Gaussians cut by a box, whose moments and integrals are known without any chain."""

import functools
import math
from typing import NamedTuple

import numpy as np
from scipy import linalg, special, stats

from ewfit.compiled.pipeline import Pipeline
from ewfit.compiled.table import FIRST_FREE_ROW
from ewfit.fit.density.likelihood import add_chi2
from ewfit.prediction.layout import Sum
from ewfit.prediction.stages import sums_stage
from ewfit.stats.density import Density
from ewfit.stats.linear.method import Linear
from ewfit.stats.linear.stand_in import GaussianForm
from ewfit.stats.priors.flat import Flat
from ewfit.stats.priors.joint import JointPrior

LEVEL = 0.95


class Box(NamedTuple):
    """exp(-|design x - values|² / 2) under a flat prior on ±1, and what is known of it."""

    design: np.ndarray
    values: np.ndarray
    means: np.ndarray
    sds: np.ndarray
    limits: np.ndarray
    """The quantiles at `LEVEL`."""
    log_evidence: float
    size: float = math.inf
    """The number of draws behind the moments."""
    error: float = 0.0
    """Of `log_evidence`."""

    def posterior(self):
        """Its density, and the method for it."""
        m, d = self.design.shape
        prior = JointPrior({f"x{k}": Flat(-1, 1) for k in range(d)})
        rows, first = FIRST_FREE_ROW + np.arange(d), FIRST_FREE_ROW + d
        sums = [
            Sum(first + k, -value, [(row, a) for row, a in zip(rows, line, strict=True) if a])
            for k, (line, value) in enumerate(zip(self.design, self.values, strict=True))
        ]
        stages = [*prior.stages(rows.tolist()), sums_stage(sums, first + m + 1)]
        pipeline = Pipeline([*stages, add_chi2([first, m], [0.0])], first + m + 2)
        density = Density(prior.names, pipeline, rows, prior.lower, prior.upper, prior)
        data = first + np.arange(m), np.zeros(m), np.eye(m)
        priors = np.zeros(d), np.full(d, 3**-0.5), np.zeros((0, d)), np.zeros(0)
        return density, Linear(GaussianForm(*data, *priors))


def along_axes(d):
    """Half are free. The others range from loose to sharp, and some lie far beyond a wall."""
    rng, m = np.random.default_rng(d), d // 2
    sds = 10 ** rng.uniform(-4, 0.5, m)
    centres = np.where(np.arange(m) % 3, rng.uniform(-1, 1, m), 1 + 4 * sds)
    cut = stats.truncnorm((-1 - centres) / sds, (1 - centres) / sds, centres, sds)
    masses = special.ndtr((1 - centres) / sds) - special.ndtr((-1 - centres) / sds)
    return Box(
        np.eye(m, d) / sds[:, None],
        centres / sds,
        np.append(cut.mean(), np.zeros(d - m)),
        np.append(cut.std(), np.full(d - m, 3**-0.5)),
        np.append(cut.ppf(LEVEL), np.full(d - m, 2 * LEVEL - 1)),
        np.log(masses * sds * math.sqrt(2 * math.pi) / 2).sum(),
    )


@functools.cache
def at_random_angles(d, m, sharpness=30.0, tries=200_000):
    """By rejection: d - m parameters come from the prior, and the residuals from their Gaussian.

    These fix the other m parameters, and the draw is kept if they are in the box.
    """
    rng = np.random.default_rng(d)
    design = sharpness * rng.standard_normal((m, d))
    values = design @ rng.uniform(-1, 1, d)
    solved, drawn = np.split(linalg.qr(design, mode="r", pivoting=True)[1], [m])
    kept = []
    for _ in range(tries // 10_000):
        points = rng.uniform(-1, 1, (10_000, d))
        wanted = values + rng.standard_normal((10_000, m)) - points[:, drawn] @ design[:, drawn].T
        points[:, solved] = np.linalg.solve(design[:, solved], wanted.T).T
        kept.append(points[(np.abs(points) < 1).all(axis=1)])
    points = np.vstack(kept)
    share, size = len(points) / tries, len(points)
    log_volume = m * math.log(math.sqrt(2 * math.pi) / 2) - np.linalg.slogdet(design[:, solved])[1]
    moments = points.mean(axis=0), points.std(axis=0), np.quantile(points, LEVEL, axis=0)
    error = math.sqrt((1 - share) / size)
    return Box(design, values, *moments, math.log(share) + log_volume, size, error)


def in_blocks(block, count):
    """Independent copies, mixed in the data's space: more constraints than rejection can meet."""
    design, values = linalg.block_diag(*[block.design] * count), np.tile(block.values, count)
    turn = stats.ortho_group.rvs(len(values), random_state=0)
    moments = (np.tile(each, count) for each in (block.means, block.sds, block.limits))
    log_evidence = count * block.log_evidence
    return Box(
        turn @ design, turn @ values, *moments, log_evidence, block.size, count * block.error
    )


def rough_method(density, middle, widths):
    """For any density: independent Gaussians stand in for it, however badly."""
    d, middle, widths = density.dimension, np.array(middle, float), np.array(widths, float)
    priors = middle, widths, np.zeros((0, d)), np.zeros(0)
    return Linear(GaussianForm(density.rows, middle, np.diag(1 / widths), *priors))
