"""Adds to a future collider's measurements the theory errors of extracting them from its data."""

import dataclasses
import math

import numpy as np

from ewfit.inputs.data import Data
from ewfit.physics.standard_model.theory_errors import TheoryScenario


def with_extraction_errors(data: Data, scenario: TheoryScenario) -> Data:
    """Each is a shared error, so R_e, R_mu and R_tau move together. Other covariances are kept."""
    errors = [scenario.extraction_error(each.observable) for each in data]
    if not any(size for _, size in errors):
        return data
    widened = [
        dataclasses.replace(
            each,
            error_up=math.hypot(each.error_up, size),
            error_down=math.hypot(each.error_down, size),
            shared_errors=(*each.shared_errors, (source, size)),
        )
        if size
        else each
        for each, (source, size) in zip(data, errors, strict=True)
    ]
    before, after = (np.array([each.error for each in rows]) for rows in (data, widened))
    shared = np.array([[x * y * (a == b) for a, x in errors] for b, y in errors])
    correlation = (data.correlation * np.outer(before, before) + shared) / np.outer(after, after)
    np.fill_diagonal(correlation, 1.0)
    return Data.from_matrix(widened, correlation)
