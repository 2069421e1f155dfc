"""An inert scalar doublet, through T alone (Grimus et al., arXiv:0802.4353)."""

from math import log, pi

from ewfit import Observable, Parameter, Shifts

parameters = [
    Parameter("m_S", tex="m_S", unit="GeV", default=500.0, low=50.0),
    Parameter("m_A", tex="m_A", unit="GeV", default=500.0, low=50.0),
    Parameter("m_C", tex="m_C", unit="GeV", default=500.0, low=50.0),
]


def F(m1, m2):
    a, b = m1**2, m2**2
    if abs(a - b) < 1e-4 * a:
        return 2 / 3 * (m1 - m2) ** 2
    return (a + b) / 2 - a * b * log(a / b) / (a - b)


def shifts(p, sm):
    loops = F(p.m_C, p.m_A) + F(p.m_C, p.m_S) - F(p.m_A, p.m_S)
    return Shifts(T=loops / (16 * pi**2 * sm.v**2 * sm.alpha))


def allowed(p, sm):
    """The lightest new state must be m_S."""
    return p.m_S <= min(p.m_A, p.m_C)


def splitting(p, sm):
    """Mass of the charged state above the CP-odd one."""
    return p.m_C - p.m_A


def mW_shift(p, sm, predicted):
    """What the doublet adds to the W mass."""
    return 1000 * (predicted.mW - sm.mW)


observables = [splitting, Observable(mW_shift, tex=r"\Delta m_W", unit="MeV")]
