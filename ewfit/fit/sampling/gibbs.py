"""``method = gibbs``: the blocks of an electroweak fit."""

from dataclasses import dataclass

import numpy as np

from ewfit.arrays import Floats
from ewfit.fit.density.posterior import Posterior
from ewfit.fit.sampling.variance_factors import VarianceFactorBlock
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS
from ewfit.stats.chains import Tuning
from ewfit.stats.density import Density
from ewfit.stats.gibbs.conjugate import LinearTerm
from ewfit.stats.gibbs.engine import Block, Gibbs, Start, positions
from ewfit.stats.gibbs.linearised import MOST_VARIABLES, LinearisedBlock, slope_steps
from ewfit.stats.gibbs.metropolis import DEFAULT_TRIES, IndependenceBlock, RandomWalkBlock
from ewfit.stats.priors.joint import JointPrior
from ewfit.stats.proposal.approximation import Approximation
from ewfit.stats.proposal.mixture import Mixture
from ewfit.stats.proposal.search import searched
from ewfit.stats.samplers.metropolis import starting_state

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


def linear_parameters(posterior: Posterior) -> list[str]:
    """The sampled parameters in which the predictions are linear, and the theory errors."""
    candidates = dict.fromkeys([*posterior.linear, *THEORY_PARAMETERS])
    unchanged = set(posterior.names).difference(posterior.scale.names)
    return [name for name in candidates if name in unchanged][:MOST_VARIABLES]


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
        return searched(density, rng)

    def kernel(self, density: Density, tuning: Tuning) -> Gibbs:
        """The order of the blocks matters: this is a partially collapsed Gibbs sampler.

        The Metropolis-Hastings steps see the variance factors integrated out, which lets them cross
        between measurements that disagree. So the factors must be drawn anew before the Normal
        block is given them (van Dyk and Park, J. Am. Stat. Assoc. 103, 790).
        """
        approximation = Approximation.from_tuning(tuning)
        names = linear_parameters(self.posterior)
        blocks = metropolis_blocks(density, approximation, names)
        given, factors = density, {}
        if any(each.error_on_error for each in self.posterior.problem.data):
            blocks.append(block := VarianceFactorBlock(self.posterior, density))
            given, factors = block.density, dict.fromkeys(block.names, 1.0)
        if names:
            linear = positions(names, density.names)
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
