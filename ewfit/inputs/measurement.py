"""One measured value of one observable."""

import math
from dataclasses import dataclass, field
from typing import NoReturn

from ewfit.errors import InputError, Location
from ewfit.physics.higgs.names import signal_strength_name


@dataclass(frozen=True)
class Measurement:
    """A value with its errors, in the observable's unit.

    `flat_error` is the half-width of a flat error, convolved with the Gaussian one.
    `error_on_error` is the relative error on the error; zero means that the error is exact.
    `sqrt_s` is the collision energy in TeV, on which a signal strength depends.
    `contains` names the experimental results that it rests on, so that none is counted twice.
    `stated_unit` and `location` tell how and where it was written, for checks and messages.
    """

    observable: str
    value: float
    error_up: float
    error_down: float
    label: str = ""
    flat_error: float = 0.0
    error_on_error: float = 0.0
    sqrt_s: float | None = None
    reference: str = ""
    data_set: str = ""
    contains: tuple[str, ...] = ()
    stated_unit: str | None = field(default=None, compare=False, repr=False)
    location: Location | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not math.isfinite(self.value):
            self._refuse(f"has the value {self.value}; give a finite number")
        for error in (self.error_up, self.error_down):
            # Beyond these bounds a variance is zero or infinite in floating point.
            if not 1e-100 < error < 1e100:
                self._refuse(f"has an error of {error:g}; an error must be positive and finite")
        for option in ("flat_error", "error_on_error"):
            if not 0 <= (size := getattr(self, option)) < math.inf:
                self._refuse(f"has {option} = {size:g}; give a positive number, or leave it out")
        if self.sqrt_s is not None and not 0 < self.sqrt_s < math.inf:
            self._refuse(f"has sqrt_s = {self.sqrt_s:g}; give the collision energy in TeV")
        if self.flat_error and self.is_asymmetric:
            self._refuse("has a flat error beside an asymmetric one; make that one symmetric")
        if self.error_on_error and (self.flat_error or self.is_asymmetric):
            self._refuse("has an error on an asymmetric or flat error; give one symmetric error")

    def _refuse(self, cause: str) -> NoReturn:
        raise InputError(f"{self.name} {cause}", self.location)

    @property
    def name(self) -> str:
        """``observable``, or ``observable.label``."""
        return f"{self.observable}.{self.label}" if self.label else self.observable

    @property
    def keys(self) -> tuple[str, str]:
        """What finds it: its observable, and its own key. ``mW.`` is the mW that has no label."""
        return self.observable, f"{self.observable}.{self.label}"

    @property
    def quantity(self) -> str:
        """The name under which it is predicted, which for a signal strength holds the energy."""
        return signal_strength_name(self.observable, self.sqrt_s)

    @property
    def is_asymmetric(self) -> bool:
        return self.error_up != self.error_down

    @property
    def error(self) -> float:
        """The mean of the upper and lower errors."""
        return (self.error_up + self.error_down) / 2

    @property
    def total_error(self) -> float:
        """The standard deviation of the symmetrised and the flat error together."""
        return math.hypot(self.error, self.flat_error / math.sqrt(3))

    def value_text(self) -> str:
        """The value and errors, as a config's ``[measurements]`` section takes them."""
        errors = (
            f"+{self.error_up:.10g} -{self.error_down:.10g}"
            if self.is_asymmetric
            else f"± {self.error:.10g}"
        )
        flat = f" ± {self.flat_error:.10g} (flat)" if self.flat_error else ""
        return f"{self.value:.12g} {errors}{flat}"
