"""Coordinates in which a density is a unit Gaussian, except in the first few.

Of a fit's many parameters, only a few combinations have a curved or cut posterior. A mixture in
those alone is cheap to fit and to draw from, and its heavy tails are not wasted on the others.
They are found from gradients, as in Zahm et al., arXiv:1807.03712: along a Gaussian direction, the
slope of the log-density is linear in the parameters.
"""

import math
from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Booleans, Floats
from ewfit.compiled.table import new_table
from ewfit.stats.density import Density
from ewfit.stats.proposal.mixture import REST_TAIL_SHARE, Mixture, Proposal

# The slopes are fitted at so many points, and four more for each parameter.
PROBES = 96
# In a component's conditional standard deviations.
STEP = 0.01
# In standard deviations. A slope that is linear to this costs about a per cent of efficiency.
LINEAR_ENOUGH = 0.1
# Curvature times variance is 1 along a Gaussian direction, and lower along one that is cut off.
GAUSSIAN_CURVATURES = (0.5, 2.0)
# A bound within so many standard deviations of the mean shapes the density.
WALL_DISTANCE = 4


@dataclass(frozen=True, eq=False)
class Frame:
    """A point's coordinates are ``matrix @ (point - centre)``. The first few are `varied`."""

    centre: Floats
    matrix: Floats
    varied: int

    def coordinates(self, points: Floats) -> Floats:
        """The varied ones, as (point, coordinate)."""
        return (points - self.centre) @ self.matrix[: self.varied].T

    def reduced(self, mixture: Mixture) -> Mixture:
        """The marginal of a mixture in the varied coordinates."""
        factors = triangular(self.matrix[: self.varied] @ mixture.factors)
        return Mixture(mixture.weights, self.coordinates(mixture.means), factors)

    def expanded(self, reduced: Mixture) -> "FramedMixture":
        axes, varied = np.linalg.inv(self.matrix), self.varied
        roots = np.tile(axes, (len(reduced.weights), 1, 1))
        roots[..., :varied] = axes[:, :varied] @ reduced.factors
        means = self.centre + reduced.means @ axes[:, :varied].T
        return FramedMixture(
            reduced.weights, means, triangular(roots), reduced.tail_share, frame=self, inner=reduced
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class FramedMixture(Mixture):
    """The mixture `inner` in a frame's varied coordinates, times a unit Gaussian in the rest."""

    frame: Frame
    inner: Mixture

    def proposal(self) -> Proposal:
        frame, inner, rest = self.frame, self.inner.proposal(), self.dimension - self.frame.varied
        log_jacobian = np.linalg.slogdet(frame.matrix)[1] - rest / 2 * math.log(2 * math.pi)
        return inner._replace(
            log_height=inner.log_height + float(log_jacobian),
            step_factors=np.array(self.factors, order="C"),
            centre=np.array(frame.centre),
            into_frame=np.array(frame.matrix, order="C"),
            out_of_frame=np.array(np.linalg.inv(frame.matrix), order="C"),
            rest_tail_height=REST_TAIL_SHARE * math.gamma(rest / 2 + 1),
            work=new_table(3 * self.dimension + 4),
        )

    def log_affinities(self, points: Floats) -> Floats:
        """Less a term that all components share."""
        return self.inner.log_affinities(self.frame.coordinates(points))


def triangular(roots: Floats) -> Floats:
    """The Cholesky factors of ``roots @ roots.mT``, without the rounding of that product."""
    factors = np.linalg.qr(roots.mT, mode="r").mT  # type: ignore[attr-defined]
    return np.array(factors * np.sign(np.diagonal(factors, 0, -2, -1))[..., None, :], order="C")


def moments(points: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The mean, and the Cholesky factor of the covariance."""
    mean = weights @ points
    return mean, triangular((points - mean).T * np.sqrt(weights))


def near_walls(density: Density, mean: Floats, factor: Floats) -> Booleans:
    reach = WALL_DISTANCE * np.linalg.norm(factor, axis=-1)
    return (mean - reach < density.lower) | (mean + reach > density.upper)


def gradients(density: Density, mixture: Mixture, points: Floats) -> Floats:
    """By central differences. Not finite beside the end of the support."""
    nearest = mixture.log_affinities(points).argmax(axis=0)
    steps = STEP / np.linalg.norm(mixture.inverse_factors, axis=1)[nearest]
    shifts = steps[:, None] * np.eye(density.dimension)
    with np.errstate(invalid="ignore"):
        rise = density(points[:, None] + shifts) - density(points[:, None] - shifts)
    return rise / (2 * steps)


def find_frame(
    density: Density, mixture: Mixture, points: Floats, weights: Floats, rng: np.random.Generator
) -> Frame:
    """From weighted points that span the density. If in doubt, every coordinate is varied."""
    dimension, (mean, factor) = density.dimension, moments(points, weights)
    whiten = np.asarray(np.linalg.inv(factor), float)
    probes = points[np.unique(rng.choice(len(points), PROBES + 4 * dimension, p=weights))]
    slopes = gradients(density, mixture, probes)
    is_finite = np.isfinite(slopes).all(axis=1)
    if is_finite.sum() < 2 * dimension + 16:
        return Frame(mean, whiten, dimension)

    # From here on, everything is whitened: slope = offset - curvature @ position + misfit.
    slopes, positions = slopes[is_finite] @ factor, (probes[is_finite] - mean) @ whiten.T
    design = np.column_stack([np.ones(len(positions)), -positions])
    fit = np.linalg.lstsq(design, slopes)[0]
    offset, curvature = fit[0], fit[1:].T
    misfits = (slopes - design @ fit) / math.sqrt(len(design) - dimension - 1)
    walls = factor[near_walls(density, mean, factor)]
    # A Gaussian direction must leave the distance from every wall exactly as it is.
    along = np.linalg.svd(walls / np.linalg.norm(walls, axis=1, keepdims=True))[2][len(walls) :]
    _, sizes, directions = np.linalg.svd(misfits @ along.T, full_matrices=False)
    gaussian = directions[sizes < LINEAR_ENOUGH] @ along
    own = gaussian @ curvature @ gaussian.T
    curvatures, turn = np.linalg.eigh((own + own.T) / 2)
    is_kept = (GAUSSIAN_CURVATURES[0] < curvatures) & (curvatures < GAUSSIAN_CURVATURES[1])
    is_kept &= np.cumsum(is_kept) < dimension
    gaussian, widths = turn.T[is_kept] @ gaussian, curvatures[is_kept] ** -0.5

    # Minus the slope along such a direction, times its width, is a unit normal.
    varied = np.linalg.svd(gaussian)[2][len(gaussian) :]
    matrix = np.vstack([varied, widths[:, None] * gaussian @ curvature])
    shift = np.linalg.solve(matrix, np.append(np.zeros(len(varied)), widths * (gaussian @ offset)))
    return Frame(mean + factor @ shift, matrix @ whiten, len(varied))
