"""Bayesian linear regression, by Gibbs sampling."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ewfit.errors import InputError
from ewfit.stats.gibbs.conjugate import InverseGammaBlock, LinearTerm, NormalBlock
from ewfit.stats.gibbs.diagonal import DiagonalBlock
from ewfit.stats.gibbs.engine import Gibbs, Start
from ewfit.stats.sampling import Samples


def regression_kernel(
    data: LinearTerm, prior: LinearTerm, shape: float, scale: float, one_at_a_time: bool
) -> Gibbs:
    """The blocks of a regression. Chains start scattered about a least-squares fit."""
    names, terms = data.coefficients, [data, prior]
    variance = InverseGammaBlock("variance", terms, shape, scale)
    best = np.linalg.lstsq(data.rows[:, :-1], data.rows[:, -1])[0]
    squares = np.sum((data.rows @ [*best, -1]) ** 2)
    wide = 4 * (2 * scale + squares) / (2 * shape + data.size)

    def start(rng: np.random.Generator, _chain: int) -> Start:
        basis, triangle = np.linalg.qr(np.vstack([data.rows / np.sqrt(wide), prior.rows])[:, :-1])
        observed = np.append(data.rows[:, -1] / np.sqrt(wide), prior.rows[:, -1])
        point = np.linalg.solve(triangle, observed @ basis + rng.standard_normal(len(names)))
        return dict(zip(names, point, strict=True)) | {"variance": wide}

    if one_at_a_time:
        return Gibbs([*(NormalBlock(name, terms) for name in names), variance], start)
    return Gibbs([DiagonalBlock(data, prior, wide), variance], start)


def linear_regression(
    predictors: Any,
    response: ArrayLike,
    *,
    prior_mean: ArrayLike = 0.0,
    prior_covariance: ArrayLike = 1e5,
    variance_shape: float = 0.1,
    variance_scale: float = 0.001,
    centre: bool = False,
    one_at_a_time: bool = False,
    **sampling: Any,
) -> Samples:
    """Sample the model ``response ~ Normal(intercept + predictors @ slopes, variance)``.

    `predictors` is one column, a matrix as (observation, predictor), or a DataFrame, whose columns
    name the slopes; otherwise they are x0, x1 and so on. The coefficients, intercept first, have a
    Normal prior, and the variance an independent Inverse-Gamma one. The coefficients are drawn as
    one block, unless `one_at_a_time` is set.

    With `centre`, the chain works with the predictors less their means, which frees the intercept
    from the slopes. The model and its prior stay the same, and so does the meaning of each draw.
    `sampling` takes `chains`, `draws`, `burn_in`, `thin`, `seed` and `threads`.
    """
    try:
        x, y = np.array(predictors, float), np.array(response, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"the predictors and the response must be numbers: {error}") from None
    x = x[:, None] if x.ndim == 1 else x
    if x.ndim != 2 or y.shape != (len(x),) or not len(y):
        raise InputError(
            f"predictors of shape {x.shape} do not fit a response of shape {y.shape}; "
            "give one row of predictors for each observation"
        )
    slopes = getattr(predictors, "columns", [f"x{k}" for k in range(x.shape[1])])
    names = ["intercept", *map(str, slopes)]
    if "variance" in names:
        raise InputError("a predictor cannot be called 'variance'; rename it")
    data = LinearTerm(names, np.column_stack([np.ones(len(x)), x]), y, "variance")
    prior = LinearTerm.prior(names, prior_mean, prior_covariance)

    # The coefficients are `restore` times those that the chain works with.
    restore = np.eye(len(names))
    restore[0, 1:] = -x.mean(axis=0) if centre else 0
    for term in (data, prior):
        term.rows[:, :-1] = term.rows[:, :-1] @ restore
    kernel = regression_kernel(data, prior, variance_shape, variance_scale, one_at_a_time)
    samples = kernel.sample(**sampling)
    samples.values[0] = np.tensordot(restore[0], samples.values[: len(names)], 1)
    return samples
