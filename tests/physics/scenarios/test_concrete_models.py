"""The concrete models: independent figures, closed forms, and limits."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.integrate import quad

from ewfit.physics.effects.loop_functions import F, G, chi

seeded = settings(derandomize=True, max_examples=20, deadline=None, database=None)
masses = st.floats(100, 3000)
Z = 91.188**2


def doublets(mH2, mA, mHp, cos_ba=0.0):
    return {"mH2": mH2, "mA": mA, "mHp": mHp, "cos_ba": cos_ba}


def fermions(m_up, m_down, N_c, hypercharge):
    return {"m_up": m_up, "m_down": m_down, "N_c": N_c, "hypercharge": hypercharge}


@pytest.mark.parametrize(
    ("name", "values", "STU"),
    [
        ("singlet", {"m2": 300, "sin_theta": 0.2}, (0.0026517, -0.0032395, -0.00010689)),
        ("singlet", {"m2": 1000, "sin_theta": 0.2}, (0.005481, -0.0095361, -0.00015802)),
        ("singlet", {"m2": 100, "sin_theta": 0.3}, (-0.0018363, 0.001293, 7.2338e-05)),
        ("two_doublets", doublets(300, 400, 450, 0.1), (-0.01267, 0.13395, 0.00097843)),
        ("two_doublets", doublets(500, 500, 600), (-0.0097787, 0.1793, 0.00069637)),
        ("two_doublets", doublets(200, 600, 400), (0.0037424, -0.65474, -0.005027)),
        ("two_doublets", doublets(600, 300, 300, 0.2), (0.02586, -0.0067008, -0.00023977)),
        # The observed boson is the heavier one, with a gauge coupling of 0.95.
        ("two_doublets", doublets(95, 200, 180, 0.0975**0.5), (-0.011809, -0.026585, -0.001338)),
        ("triplet", {"v_real": 3}, (0, 0.076573, 0)),
        ("triplet", {"v_complex": 3}, (0, -0.076573 / 2, 0)),
        ("fermion_doublet", fermions(600, 550, 3, 1 / 6), (0.14992, 0.13465, 0.00096327)),
        ("fermion_doublet", fermions(150, 250, 1, -1 / 2), (-0.0011486, 0.17733, 0.010809)),
        ("top_partner", {"mT": 1000, "sin_theta_L": 0.1}, (0.0012138, 0.06639, 0.0025145)),
        ("top_partner", {"mT": 2000, "sin_theta_L": 0.1}, (0.0025402, 0.10985, 0.002659)),
        ("top_partner", {"mT": 1500, "sin_theta_L": 0.2}, (0.0073715, 0.45619, 0.010984)),
    ],
)
def test_oblique_parameters(point, name, values, STU):
    assert point.shifts(name, **values)[:3] == approx(
        STU, rel=3e-4 if 95 in values.values() else 6e-5
    )


def test_scalar_loop_function():
    assert (G(125**2, 300**2, Z), G(300**2, 300**2, Z)) == approx(
        (0.53789599, -0.01860155), abs=1e-8
    )


@seeded
@given(st.floats(50, 2000), st.floats(1, 30) | st.floats(1, 1.03))
def test_scalar_loop_function_against_adaptive_quadrature(mass, ratio):
    a, b = mass**2, (mass * ratio) ** 2

    def integrand(x):
        d, z = x * a + (1 - x) * b, x * (1 - x) * Z
        return x * (1 - x) * math.log(d / math.sqrt(a * b)) - (d - z) / Z * math.log1p(-z / d)

    assert G(a, b, Z) == approx(12 * quad(integrand, 0, 1, epsabs=1e-12)[0] - 2, abs=2e-8)


@pytest.mark.parametrize("ratio", [1.001, 1.019, 1.021, 1.04, 1.042])
def test_series_join_the_closed_forms(ratio):
    assert F(ratio, 1.0) == approx((ratio + 1) / 2 - ratio * math.log(ratio) / (ratio - 1), 1e-6)
    assert chi(ratio) == approx(math.log(ratio) ** 2 / 5, rel=2e-4)


@seeded
@given(masses, masses, st.floats(-1, 1))
def test_custodial_limits_of_two_doublets(point, m, other, cos_ba):
    assert approx(0, abs=1e-10) == point.shifts("two_doublets", **doublets(other, m, m)).T
    assert approx(0, abs=1e-10) == point.shifts("two_doublets", **doublets(m, other, m)).T
    mixed = point.shifts("two_doublets", **doublets(other, m, m, cos_ba))
    assert approx(point.shifts("singlet", m2=other, sin_theta=cos_ba).T, abs=1e-10) == mixed.T


@seeded
@given(st.floats(1000, 30000))
def test_heavy_states_decouple(point, mass):
    S, T, U = point.shifts("two_doublets", **doublets(mass, mass, mass))[:3]
    assert (S * (mass / 1000) ** 2, T) == approx((-2.85e-5, 0), rel=0.005)
    assert abs(U) < 1e-3 * (1000 / mass) ** 2
    at_fixed_yukawa = point.shifts("top_partner", mT=mass, sin_theta_L=100 / mass)
    assert 0 < at_fixed_yukawa.T < 0.2 * (1000 / mass) ** 2 * math.log(mass / 500) / math.log(2)


@seeded
@given(masses, st.floats(-1, 1))
def test_degenerate_states(point, mass, sine):
    assert point.shifts("singlet", m2=125.2, sin_theta=sine)[:3] == approx((0, 0, 0))
    assert point.shifts("top_partner", mT=172.57, sin_theta_L=sine)[:3] == approx((0, 0, 0))
    chiral = point.shifts("fermion_doublet", **fermions(mass, mass, 3, sine))
    assert chiral[:3] == approx((1 / (2 * math.pi), 0, 0))


def test_heavy_singlet_has_the_logarithm_of_kV(point):
    low, high = (point.shifts("singlet", m2=m2, sin_theta=1.0) for m2 in (1e5, 1e6))
    assert (high.S - low.S) / math.log(100) == approx(1 / (12 * math.pi), rel=1e-4)
    assert (high.T - low.T) / math.log(100) == approx(-3 / (16 * math.pi * point.sm.c2), rel=0.04)


def test_top_partner_vertex(point):
    assert point.shifts("top_partner", mT=1500, sin_theta_L=0.2).DL_b == approx(0.0011792, 1e-4)


@pytest.mark.parametrize("yukawa_type", [1, 2])
def test_higgs_couplings_of_two_doublets(point, yukawa_type):
    beta, alpha = 1.2, -0.3
    angles = {"cos_ba": math.cos(beta - alpha), "tan_beta": math.tan(beta)}
    k = point.shifts("two_doublets", **angles, yukawa_type=yukawa_type)
    up = math.cos(alpha) / math.sin(beta)
    down = up if yukawa_type == 1 else -math.sin(alpha) / math.cos(beta)
    assert (k.kW, k.kt, k.kb, k.ktau) == approx((math.sin(beta - alpha), up, down, down))
