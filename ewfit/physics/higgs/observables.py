"""Higgs observables by name at one point, without compiling."""

from collections.abc import Iterable

from ewfit.physics.higgs.decays import Decays, decays
from ewfit.physics.higgs.names import parse_rate
from ewfit.physics.higgs.production import PARTS, production_at, signal_strength
from ewfit.physics.shifts import Shifts
from ewfit.physics.standard_model.parameters import Inputs


def is_higgs_observable(name: str) -> bool:
    return name in Decays._fields or parse_rate(name) is not None


def higgs_observables(names: Iterable[str], inputs: Inputs, shifts: Shifts) -> dict[str, float]:
    """Those of `names` that are Higgs observables. All are NaN outside the tables' range of mH."""
    decay = decays(inputs, shifts)._asdict()

    def value(name: str) -> float:
        rate = parse_rate(name)
        if rate is None:
            return decay[name]
        fields = production_at(rate.sqrt_s)(inputs, shifts)._asdict()
        standard, scaled, linear = (
            sum(fields[f"{part}_{mode}"] for mode in rate.modes) for part in PARTS
        )
        if not rate.channels:
            return scaled + linear
        return signal_strength(
            standard, scaled, linear, decay[f"ratio_{rate.decay}"], decay[f"linear_{rate.decay}"]
        )

    return {name: value(name) for name in names if is_higgs_observable(name)}
