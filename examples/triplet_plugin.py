"""A real scalar triplet with a small vev."""

from ewfit import Parameter, Shifts

parameters = [Parameter("x", tex=r"v_\xi", unit="GeV", default=0.0)]


def shifts(p, sm):
    return Shifts(T=4 * p.x**2 / (sm.alpha * sm.v**2))
