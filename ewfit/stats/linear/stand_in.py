"""The boxed Gaussian that stands in for a density, and the parameters that it describes badly.

Nothing here has to be right. The kernel and the evidence correct a stand-in by the density itself,
so a poor one only slows them down.
"""

import functools
from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Booleans, Floats, Integers
from ewfit.compiled.table import LOG_LIKELIHOOD, LOG_PRIOR
from ewfit.stats.density import Density
from ewfit.stats.linear.boxed import BoxedGaussian, Sites

# An open range is closed this many widths of the prior away.
FARTHEST = 1e3
# Gives a flat direction some curvature: a Gaussian so many times as wide as its prior.
VAGUE = 1e3


@dataclass(frozen=True, eq=False)
class GaussianForm:
    """A density as a sum of squares, roughly: of its predictions, and of its Gaussian priors."""

    rows: Integers
    """Where the density's table holds the predictions."""
    values: Floats
    whitening: Floats
    """Turns predictions minus values into independent residuals of unit variance."""
    middle: Floats
    widths: Floats
    """With `middle`, where each parameter's prior lies."""
    prior_slopes: Floats
    prior_residuals: Floats
    """At `middle`."""

    def box(self, density: Density) -> Floats:
        reach = FARTHEST * self.widths
        lower = np.where(np.isfinite(density.lower), density.lower, self.middle - reach)
        upper = np.where(np.isfinite(density.upper), density.upper, self.middle + reach)
        return np.array([lower, upper])

    def predictions(self, density: Density, points: Floats) -> Floats:
        """As (point, prediction). NaN where the density is zero."""
        values = density.read(points, [LOG_PRIOR, LOG_LIKELIHOOD, *self.rows])
        return np.where(np.isfinite(values[0] + values[1]), values[2:], np.nan).T

    def residuals(self, density: Density, points: Floats) -> Floats:
        """As (point, residual): the data's, then the priors'."""
        of_data = (self.predictions(density, points) - self.values) @ self.whitening.T
        of_priors = self.prior_residuals + (points - self.middle) @ self.prior_slopes.T
        return np.hstack([of_data, of_priors])


@dataclass(frozen=True, eq=False)
class StandIn:
    """The predictions to first order about `centre`, and to all orders in the `curved` alone."""

    density: Density
    form: GaussianForm
    centre: Floats
    slopes: Floats
    """As (prediction, parameter)."""
    curved: Booleans

    @functools.cached_property
    def central(self) -> Floats:
        """The predictions at the centre."""
        return self.form.predictions(self.density, self.centre[None])[0]

    @functools.cached_property
    def boxed(self) -> BoxedGaussian:
        """The first order, in the parameters less the centre."""
        form = self.form
        vague = np.diag(1 / (VAGUE * form.widths))
        design = np.vstack([form.whitening @ self.slopes, form.prior_slopes, vague])
        residuals = np.append(form.residuals(self.density, self.centre[None]), 0 * self.centre)
        return BoxedGaussian(design, residuals, *(form.box(self.density) - self.centre))

    def departures(self, points: Floats) -> Floats:
        """The predictions beyond first order, as (point, prediction). NaN if ruled out."""
        first_order = self.central + (points - self.centre) @ self.slopes.T
        return self.form.predictions(self.density, points) - first_order

    def bends(self, points: Floats) -> Floats:
        """The departures with all but the curved parameters at the centre. Zero if ruled out."""
        if not self.curved.any():
            return np.zeros((len(points), len(self.central)))
        return np.nan_to_num(self.departures(np.where(self.curved, points, self.centre)))

    def sizes(self, departures: Floats) -> Floats:
        """In standard deviations of the data."""
        return np.linalg.norm(departures @ self.form.whitening.T, axis=-1)

    def responses(self, sites: Sites) -> tuple[Floats, Floats]:
        """How the other parameters make up for a step in a curved one, and for a bend.

        They are (curved parameter, parameter) and (prediction, parameter).
        """
        design, free = self.boxed.design, ~self.curved
        rows = np.vstack([design[:, free], np.diag(np.sqrt(sites.precisions[free]))])
        lengths = np.linalg.norm(rows, axis=0)
        gain = np.zeros((len(design), len(free)))
        gain[:, free] = -np.linalg.pinv(rows / lengths).T[: len(design)] / lengths
        carried = design[:, self.curved].T @ gain + np.eye(len(free))[self.curved]
        return carried, self.form.whitening.T @ gain[: len(self.central)]
