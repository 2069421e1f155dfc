"""``method = gibbs``: the blocks of an electroweak fit."""

import logging
from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.fit.posterior import Posterior
from ewfit.fit.variance_factors import VarianceFactorBlock
from ewfit.physics.standard_model.parameters import INPUTS
from ewfit.stats.approximation import Approximation, approximate
from ewfit.stats.chains import Tuning
from ewfit.stats.density import Density
from ewfit.stats.gibbs.conjugate import LinearTerm
from ewfit.stats.gibbs.engine import Block, Gibbs, Start
from ewfit.stats.gibbs.linearised import MOST_VARIABLES, LinearisedBlock, slope_steps
from ewfit.stats.gibbs.metropolis import DEFAULT_TRIES, IndependenceBlock, RandomWalkBlock
from ewfit.stats.mixture import Mixture
from ewfit.stats.priors.joint import JointPrior
from ewfit.stats.samplers.metropolis import starting_state

logger = logging.getLogger(__name__)

# Parameters count as linear if, at most posterior points, their tangent misses the predictions by
# less than this many experimental errors, summed in quadrature. It decides speed, not correctness.
CURVATURE_LIMIT = 0.3
TEST_POINTS = 64
# Below this efficiency of the mixture, the posterior is far from Gaussian and needs more steps.
HARD_EFFICIENCY = 0.5
HARD_TRIES, HARD_WALKS = 15, 4


def conditional_widths(mixture: Mixture) -> Floats:
    """Each parameter's standard deviation given the others, in the heaviest component."""
    return 1 / np.linalg.norm(mixture.inverse_factors[mixture.weights.argmax()], axis=0)


def expansion_point(density: Density, approximation: Approximation) -> Floats:
    """The heaviest component's mean, which keeps clear of edges; if it is ruled out, the peak."""
    mean = approximation.mixture.means[approximation.mixture.weights.argmax()]
    return mean if density(mean) > -np.inf else approximation.modes[0]


def linear_parameters(
    posterior: Posterior, approximation: Approximation, rng: np.random.Generator
) -> Integers:
    """A set of theory errors and new-physics parameters in which all predictions are linear."""
    density, mixture = posterior.density, approximation.mixture
    points = mixture.sample(rng, 16 * TEST_POINTS)[0]
    points = points[density(points) > -np.inf][:TEST_POINTS]
    rows = [posterior.predictor.rows[name] for name in posterior.measured]
    errors = posterior.likelihood.widths[:, None]
    centre = expansion_point(density, approximation)
    steps = slope_steps(centre, conditional_widths(mixture), density.lower, density.upper)

    def are_linear(chosen: list[int]) -> bool:
        probes = np.repeat(points[None], len(chosen) + 1, axis=0)
        offsets = np.eye(len(chosen) + 1, len(chosen)) * steps[chosen]
        probes[..., chosen] = centre[chosen] + offsets[:, None]
        values = density.read(probes, rows)
        slopes = (values[:, :-1] - values[:, -1:]) / steps[chosen, None]
        tangent = values[:, -1] + np.einsum("mkp,pk->mp", slopes, (points - centre)[:, chosen])
        misses = np.linalg.norm((density.read(points, rows) - tangent) / errors, axis=0)
        usable = (density(probes) > -np.inf).all(axis=0)
        return bool(np.sum(usable & (misses < CURVATURE_LIMIT)) > 0.8 * len(points))

    linear: list[int] = []
    for k, name in enumerate(density.names):
        if name not in INPUTS and len(linear) < MOST_VARIABLES and are_linear([*linear, k]):
            linear.append(k)
    return np.array(linear, np.int64)


def prior_terms(prior: JointPrior, centre: Floats, steps: Floats) -> list[LinearTerm]:
    """The Gaussian priors, exactly, and a Gaussian near each of the other constraints."""
    if not prior.constraints:
        return []
    residuals = prior.residuals(centre)
    design = (prior.residuals(centre + np.diag(steps)) - residuals).T / steps
    return [LinearTerm(prior.names, design, design @ centre - residuals)]


@dataclass(frozen=True)
class GibbsMethod:
    """Draws the linear parameters as one block, and moves the others by Metropolis-Hastings."""

    posterior: Posterior

    def tune(self, density: Density, rng: np.random.Generator) -> Tuning:
        approximation = approximate(density, rng)
        linear = linear_parameters(self.posterior, approximation, rng)
        names = ", ".join(density.names[k] for k in linear)
        logger.info("Gibbs sampling; parameters drawn as one Normal block: %s.", names or "none")
        return approximation.to_tuning() | {"linear": linear.astype(float)}

    def kernel(self, density: Density, tuning: Tuning) -> Gibbs:
        """The order of the blocks matters: this is a partially collapsed Gibbs sampler.

        The Metropolis-Hastings steps see the variance factors integrated out, which lets them cross
        between measurements that disagree. So the factors must be drawn anew before the Normal
        block is given them (van Dyk and Park, J. Am. Stat. Assoc. 103, 790).
        """
        approximation, linear = Approximation.from_tuning(tuning), tuning["linear"].astype(np.int64)
        names = [density.names[k] for k in linear]
        blocks = metropolis_blocks(density, approximation, names)
        given, factors = density, {}
        if any(each.error_on_error for each in self.posterior.problem.data):
            blocks.append(block := VarianceFactorBlock(self.posterior))
            given, factors = block.density, dict.fromkeys(block.names, 1.0)
        if names:
            centre = expansion_point(density, approximation)
            widths = conditional_widths(approximation.mixture)
            steps = slope_steps(centre, widths, density.lower, density.upper)
            terms = prior_terms(self.posterior.prior, centre, steps)
            rows = self.posterior.residual_rows
            blocks.append(
                LinearisedBlock(names, given, rows, terms, centre[linear], widths[linear])
            )

        def start(rng: np.random.Generator, chain: int) -> Start:
            point = starting_state(density, approximation, rng, chain)[: density.dimension]
            return dict(zip(density.names, point, strict=True)) | factors

        return Gibbs(blocks, start, density=density)


def metropolis_blocks(
    density: Density, approximation: Approximation, linear: list[str]
) -> list[Block]:
    """Independence steps in the parameters that are not linear, and a walk in all, for safety."""
    mixture, is_hard = approximation.mixture, approximation.efficiency < HARD_EFFICIENCY
    factor = mixture.factors[mixture.weights.argmax()]
    blocks: list[Block] = [
        RandomWalkBlock(density.names, density, factor @ factor.T)
        for _ in range(HARD_WALKS if is_hard else 1)
    ]
    others = [name for name in density.names if name not in linear]
    if others and linear:
        blocks.append(IndependenceBlock(others, density, mixture, carried=linear))
    # A jump between modes, or along a curved ridge, has to move the linear parameters as well.
    if is_hard or len(mixture.weights) > 1 or not linear:
        tries = HARD_TRIES if is_hard else DEFAULT_TRIES
        blocks.append(IndependenceBlock(density.names, density, mixture, tries=tries))
    return blocks
