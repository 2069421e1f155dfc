"""The theory errors that go with a collider, at its own scenario or at another."""

import dataclasses
from collections.abc import Iterable

from ewfit.errors import warn
from ewfit.inputs.projections.colliders import Collider
from ewfit.inputs.projections.extraction import with_extraction_errors
from ewfit.physics.optional_errors import OPTIONAL_ERRORS, optional_widths
from ewfit.physics.standard_model.theory_errors import THEORY_SCENARIOS


def prediction_widths(collider: Collider, level: str) -> dict[str, float]:
    """The widths of the theory errors at the W and the Z."""
    measured = collider.errors if collider.fill_theory_errors else {}
    own = {k: x for k, x in _own_widths(collider, level).items() if k not in OPTIONAL_ERRORS}
    scenario = THEORY_SCENARIOS[level]
    if own:
        scenario = dataclasses.replace(
            scenario,
            prediction={**scenario.prediction, **own},
            recalled=[name for name in scenario.recalled if name not in own],
        )
    widths, notes = scenario.widths(measured if THEORY_SCENARIOS[level].prediction else ())
    for note in notes:
        warn(note)
    return {name: width for name, width in widths.items() if width}


def off_peak_widths(collider: Collider, level: str, quantities: Iterable[str]) -> dict[str, float]:
    """The widths of the theory errors that only a fit to these quantities has."""
    own = _own_widths(collider, level)
    widths = optional_widths(level, quantities).items()
    return {name: own.get(name, width) for name, width in widths if own.get(name, width)}


def with_extraction(collider: Collider, level: str) -> Collider:
    """The collider with the theory errors of extracting its observables among its own errors."""
    scenario = THEORY_SCENARIOS[level]
    if not scenario.prediction and level != collider.theory:
        return collider
    errors = {**scenario.extraction, **collider.extraction_errors}
    data = with_extraction_errors(collider.data, dataclasses.replace(scenario, extraction=errors))
    return dataclasses.replace(collider, data=data)


def _own_widths(collider: Collider, level: str) -> dict[str, float]:
    return dict(collider.theory_errors) if level == collider.theory else {}
