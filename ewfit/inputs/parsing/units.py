"""The units that a number may be written in."""

from decimal import Decimal

from ewfit.errors import InputError

# What each unit measures, and its power of ten.
UNITS = {
    **{f"{prefix}eV": ("energy", 3 * k) for k, prefix in enumerate(["", "k", "M", "G", "T"])},
    **{f"{prefix}b": ("cross section", 3 * k) for k, prefix in enumerate("afpnμm")},
}


def is_convertible(unit: str, wanted: str) -> bool:
    return unit in UNITS and wanted in UNITS and UNITS[unit][0] == UNITS[wanted][0]


def power_between(unit: str, wanted: str) -> int:
    """The power of ten that takes a number from `unit` to `wanted`."""
    if unit == wanted:
        return 0
    if not is_convertible(unit, wanted):
        raise InputError(f"is in {unit}, which is no multiple of {wanted}; check the unit")
    return UNITS[unit][1] - UNITS[wanted][1]


def shifted(number: float, power: int) -> float:
    """The number with its decimal point moved: 80369.2 gives the very float that 80.3692 is."""
    return float(Decimal(str(number)).scaleb(power)) if power else number
