"""Tunes the linear kernel: descents from scattered starts, a stand-in, and the length of a run."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from ewfit.arrays import Booleans, Floats
from ewfit.errors import InputError
from ewfit.stats.chains import STATISTICS, Tuning
from ewfit.stats.density import Density
from ewfit.stats.linear.boxed import Sites, Uncut, uncut
from ewfit.stats.linear.kernel import LinearKernel
from ewfit.stats.linear.least_squares import STEP, Descent, cautious_step, descend, slopes_at
from ewfit.stats.linear.stand_in import GaussianForm, StandIn
from ewfit.stats.proposal.peaks import scattered_starts
from ewfit.stats.proposal.search import ModeSearch

STARTS = 64
# A descent is at rest if chi2 falls by less, and matters if it ends within this much of the best.
LEAST_GAIN, NEGLIGIBLE_CHI2 = 0.1, 40.0
# The centre follows the stand-in's mean until that is this close, in standard deviations.
MOST_CENTRINGS, CENTRED = 6, 0.2
# A parameter is curved if, within so many standard deviations, it bends the residuals by this much,
REACH, NOTABLE_BEND = 2.5, 0.7
# or if a descent ends this many away.
FAR = 8.0
# Runs are halved until this share of them passes.
GOOD_ACCEPTANCE, MOST_PARTS, TRIAL_STEPS = 0.4, 16, 128


def search(density: Density, form: GaussianForm, rng: np.random.Generator) -> list[Descent]:
    """Descents from today's values and from the prior, the best first."""
    given = [] if density.start is None else [density.start]
    starts = np.vstack([*given, scattered_starts(density, rng, STARTS)])
    residuals, box = functools.partial(form.residuals, density), form.box(density)
    found = [descend(residuals, x, box, form.widths, cautious_step, LEAST_GAIN) for x in starts]
    if not (found := [each for each in found if each.chi2 < np.inf]):
        raise InputError(
            "the posterior is zero at every point tried; move the priors to a region that the "
            "model and the data allow"
        )
    return sorted(found, key=lambda each: each.chi2)


def centred(density: Density, form: GaussianForm, point: Floats) -> tuple[StandIn, Uncut]:
    """The first order about its own mean, which is found from a point that fits the data."""
    predictions, box = functools.partial(form.predictions, density), form.box(density)
    straight, sites = np.zeros(density.dimension, bool), None
    for _ in range(MOST_CENTRINGS):
        slopes = slopes_at(predictions, point, STEP * form.widths, box)
        stand_in = StandIn(density, form, point, slopes, straight)
        gaussian = uncut(stand_in.boxed, sites)
        # The mean can be ruled out, if the model cuts the box.
        nearer = point + gaussian.mean * 2.0 ** -np.arange(4)[:, None]
        nearer = nearer[density(nearer) > -np.inf]
        if (np.abs(gaussian.mean) < CENTRED * gaussian.sds).all() or not len(nearer):
            break
        precisions, shifts = gaussian.sites
        sites, point = Sites(precisions, shifts - precisions * (nearer[0] - point)), nearer[0]
    return stand_in, gaussian


def curved_parameters(stand_in: StandIn, sds: Floats, landmarks: Floats) -> Booleans:
    """Found by trial, so that a false declaration of linearity does no harm."""
    offsets, boxed = landmarks - stand_in.centre, stand_in.boxed
    ends = [
        np.minimum(offsets.min(axis=0), np.maximum(-REACH * sds, 0.99 * boxed.lower)),
        np.maximum(offsets.max(axis=0), np.minimum(REACH * sds, 0.99 * boxed.upper)),
    ]
    sizes = [stand_in.sizes(stand_in.departures(stand_in.centre + np.diag(end))) for end in ends]
    curved = (sizes[0] > NOTABLE_BEND) | (sizes[1] > NOTABLE_BEND)
    # Parameters that are each linear alone can have a second mode together, as x y = 1 has.
    is_strange = stand_in.sizes(stand_in.departures(landmarks)) > NOTABLE_BEND
    curved |= (np.abs(offsets[is_strange]) > FAR * sds).any(axis=0)
    curved[sizes[0].argmin()] &= not curved.all()  # a run needs a line
    return curved


def acceptance_of(kernel: LinearKernel, rng: np.random.Generator) -> float:
    draws = np.empty((2, len(kernel.names) + len(STATISTICS), TRIAL_STEPS))
    for chain, each in enumerate(draws):
        kernel.advance(kernel.initial_state(rng, chain), rng, each, 1, False)
    return float(draws[:, -1].mean())


@dataclass(frozen=True)
class Linear:
    """The method for a density that is close to its `form`, with predictions close to linear."""

    form: GaussianForm

    def tune(self, density: Density, rng: np.random.Generator) -> Tuning:
        descents = search(density, self.form, rng)
        worst = descents[0].chi2 + NEGLIGIBLE_CHI2
        landmarks = np.array([each.point for each in descents if each.chi2 < worst])
        stand_in, gaussian = centred(density, self.form, landmarks[0])
        stand_in = replace(stand_in, curved=curved_parameters(stand_in, gaussian.sds, landmarks))
        kernel = LinearKernel(stand_in, gaussian.sites, gaussian.sds, landmarks, 1)
        most_parts = min(MOST_PARTS, (~stand_in.curved).sum())
        while (share := acceptance_of(kernel, rng)) < GOOD_ACCEPTANCE and kernel.parts < most_parts:
            kernel = replace(kernel, parts=2 * kernel.parts)
        strain = stand_in.sizes(stand_in.departures(landmarks) - stand_in.bends(landmarks)).max()
        finished = sum(each.is_at_rest for each in descents)
        return ModeSearch(len(descents), finished, 1, 0.0).to_tuning() | {
            "centre": stand_in.centre,
            "slopes": stand_in.slopes,
            "curved": stand_in.curved.astype(float),
            "sites": np.array(gaussian.sites),
            "sds": gaussian.sds,
            "landmarks": landmarks,
            "parts": np.array(float(kernel.parts)),
            "acceptance": np.array(share),
            "strain": np.array(strain),
        }

    def kernel(self, density: Density, tuning: Tuning) -> LinearKernel:
        curved = tuning["curved"] > 0
        stand_in = StandIn(density, self.form, tuning["centre"], tuning["slopes"], curved)
        sites, parts = Sites(*tuning["sites"]), int(tuning["parts"].item())
        return LinearKernel(stand_in, sites, tuning["sds"], tuning["landmarks"], parts)
