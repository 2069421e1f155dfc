"""How the shifts of several scenarios combine.

Departures from the Standard Model add, and Higgs coupling modifiers multiply. An effective loop
coupling of any scenario replaces that loop.
"""

from ewfit.compiled.formula import formula
from ewfit.physics.shifts import RESOLVED, Shifts

ADD, MULTIPLY, EFFECTIVE, TOP_LOOP = range(4)
RULES = (
    dict.fromkeys(Shifts._fields, ADD)
    | dict.fromkeys(["kW", "kZ", "kt", "kb", "kc", "ks", "ktau", "kmu"], MULTIPLY)
    | dict.fromkeys(["kg", "kgam", "kZgam"], EFFECTIVE)
    | {"dkt_loop": TOP_LOOP}
)


@formula
def combine_field(
    rule: int, standard: float, a: float, b: float, kt_a: float, kt_b: float
) -> float:
    """One field of two scenarios' shifts, whose Standard Model value is `standard`."""
    if rule == ADD:
        return a + (b - standard)
    if rule == MULTIPLY:
        return a * b
    if rule == EFFECTIVE:
        return b if a == RESOLVED else a if b == RESOLVED else a * b
    return (kt_a + a) * (kt_b + b) - kt_a * kt_b


def combine(a: Shifts, b: Shifts) -> Shifts:
    fields = zip(RULES.values(), Shifts(), a, b, strict=True)
    return Shifts(*(combine_field(*field, a.kt, b.kt) for field in fields))
