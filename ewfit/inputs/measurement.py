"""One measured value of one observable."""

import dataclasses
import math
import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NoReturn

from ewfit.errors import InputError, Location
from ewfit.inputs.parsing.digits import as_typed, finest_place
from ewfit.inputs.parsing.numbers import limit_in_errors
from ewfit.physics.higgs.names import signal_strength_name

# The Gaussian error of a window, as a share of its half-width. With hard edges chi2 would be
# infinite outside, and no search could find its way in.
WINDOW_EDGE = 1e-3


@dataclass(frozen=True)
class Measurement:
    """A value with its errors, in the observable's unit.

    `flat_error` is the half-width of a flat error, convolved with the Gaussian one. With errors
    of zero beside it, the measurement is a window.
    `error_on_error` is the relative error on the error; zero means that the error is exact.
    `sqrt_s` is the collision energy in TeV, on which a signal strength depends.
    `contains` names the experimental results that it rests on, so that none is counted twice.
    `shared_errors` has the signed shift by each named source, which the errors already hold.
    `limit_level` marks a value of zero as standing for an upper limit at that level.
    `independent` says that it is no copy of another result, though its numbers are the same.
    `stated_unit` is the unit of the numbers if one was written, and "" for a stated plain number.
    `last_place` is the power of ten of the last digit that was written, if that is known.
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
    shared_errors: tuple[tuple[str, float], ...] = ()
    limit_level: float = 0.0
    independent: bool = False
    last_place: int | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        self._complete_bound()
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
        if self.is_limit and (self.flat_error or self.error_on_error or self.is_asymmetric):
            self._refuse("is an upper limit, which takes no further error; leave that out")

    def _complete_bound(self) -> None:
        """Derive a bound's error from the bound, so that it is the same in every unit and file."""
        if self.value:
            object.__setattr__(self, "limit_level", 0.0)
        if self.is_asymmetric:
            return
        if self.flat_error > 0 and (self.error == 0 or self.is_window):
            error = WINDOW_EDGE * self.flat_error
        elif self.is_limit:
            error = float(f"{self.limit:.10g}") / limit_in_errors(self.limit_level)
        else:
            return
        object.__setattr__(self, "error_up", error)
        object.__setattr__(self, "error_down", error)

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
    def is_limit(self) -> bool:
        return self.limit_level > 0

    @property
    def is_window(self) -> bool:
        return math.isclose(self.error, WINDOW_EDGE * self.flat_error)

    @property
    def is_bound(self) -> bool:
        """Whether it says where the value may lie, and not what it is."""
        return self.is_limit or self.is_window

    @property
    def limit(self) -> float:
        """The upper limit that it stands for, if `is_limit`."""
        return self.error * limit_in_errors(self.limit_level)

    @property
    def error(self) -> float:
        """The mean of the upper and lower errors."""
        return (self.error_up + self.error_down) / 2

    @property
    def total_error(self) -> float:
        """The standard deviation of the symmetrised and the flat error together."""
        return math.hypot(self.error, self.flat_error / math.sqrt(3))

    @property
    def own_error(self) -> float:
        """The part of `error` that comes from no shared source."""
        shared = sum(shift**2 for _, shift in self.shared_errors)
        sides = (self.error_up, self.error_down)
        return sum(math.sqrt(max(side**2 - shared, 0)) for side in sides) / 2

    @property
    def shown_errors(self) -> tuple[float, float]:
        """The upper and lower error to print or draw: for a window, its half-width."""
        return (self.flat_error,) * 2 if self.is_window else (self.error_up, self.error_down)

    @property
    def remark(self) -> str:
        """What the value and `shown_errors` leave unsaid, as a sentence, or nothing."""
        if self.is_limit:
            return (
                f"{self.name} is an upper limit of {self.limit:g} at {100 * self.limit_level:g}% "
                "CL, fitted as a Gaussian around zero."
            )
        if self.is_window:
            return f"{self.name} is a flat window of half-width {self.flat_error:g}."
        if self.flat_error:
            return f"{self.name} also has a flat error of ± {self.flat_error:g}."
        return ""

    def with_errors(self, up: float, down: float, flat: float) -> "Measurement":
        """Other errors, of which each shared source keeps its share, and so its correlations."""
        ratio = (up + down) / 2 / self.error
        shared = tuple((source, ratio * shift) for source, shift in self.shared_errors)
        return dataclasses.replace(
            self,
            error_up=up,
            error_down=down,
            flat_error=flat,
            shared_errors=shared,
            limit_level=0,
            last_place=None,
        )

    def published_numbers(self) -> list[Decimal] | None:
        """The value and both errors with their trailing zeros, unless one has more digits."""
        numbers = list(map(as_typed, (self.value, self.error_up, self.error_down)))
        place = finest_place([self.last_place], min(self.error_up, self.error_down))
        if place is None or not -12 < place < 0 or abs(self.value) > 1e12:
            return None
        padded = [Decimal(f"{number:.{-place}f}") for number in numbers]
        return padded if padded == numbers else None

    def value_text(self) -> str:
        """The value and errors, as a config's ``[measurements]`` section takes them."""
        if self.is_limit:
            return f"< {self.limit:.10g} @ {100 * self.limit_level:.10g}% CL"
        if self.is_window:
            return f"{self.value:.12g} ± {self.flat_error:.10g} (flat)"
        if (published := self.published_numbers()) and not self.flat_error:
            value, up, down = published
            return f"{value:f} +{up:f} -{down:f}" if self.is_asymmetric else f"{value:f} ± {up:f}"
        errors = (
            f"+{float(f'{self.error_up:.10g}')} -{float(f'{self.error_down:.10g}')}"
            if self.is_asymmetric
            else f"± {self.error:.10g}"
        )
        flat = f" ± {self.flat_error:.10g} (flat)" if self.flat_error else ""
        return f"{self.value:.12g} {errors}{flat}"


def folded(name: str) -> str:
    """What the spellings of a label, a source or a result have in common: no case, no gaps."""
    # Before a digit a gap is kept where it tells bin 1_12 from bin 11_2, or is a sign.
    return re.sub(r"(?<=[^0-9_])_|_(?![0-9])", "", re.sub(r"[\s_-]+", "_", name)).casefold()
