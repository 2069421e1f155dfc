"""S, T, U and their relatives, Zbb, N_nu and the kappas, against independent figures."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from ewfit.physics.effects.shifts import RESOLVED, Shifts
from ewfit.physics.new_physics.shifted import shifted
from ewfit.physics.scenario import shipped_names, shipped_scenario

seeded = settings(derandomize=True, max_examples=20, deadline=None, database=None)

OBLIQUE_SLOPES = {
    "mW": (-0.2895, 0.4453, 0.3372),
    "Gamma_W": (-0.02259, 0.03474, 0.02631),
    "Gamma_Z": (-0.00951, 0.02611, 0),
    "Gamma_had": (-0.008977, 0.01989, 0),
    "Gamma_inv": (0, 0.003889, 0),
    "Gamma_l": (-0.0001778, 0.0007776, 0),
    "Gamma_c": (-0.001924, 0.003693, 0),
    "Gamma_d": (-0.001721, 0.004192, 0),
    "Gamma_b": (-0.001687, 0.004116, 0),
    "sigma_had": (0.01462, -0.01041, 0),
    "R_l": (-0.06302, 0.04482, 0),
    "R_c": (-0.0002171, 0.0001541, 0),
    "R_b": (0.0001436, -0.000101, 0),
    "sin2_l": (0.003603, -0.002562, 0),
    "A_l": (-0.02836, 0.02017, 0),
    "A_c": (-0.01248, 0.00887, 0),
    "A_s": (-0.002294, 0.001631, 0),
    "A_b": (-0.002314, 0.001648, 0),
    "AFB_l": (-0.006248, 0.004443, 0),
    "AFB_c": (-0.01558, 0.01108, 0),
    "AFB_b": (-0.02014, 0.01432, 0),
}


@pytest.mark.parametrize("name", shipped_names())
def test_every_scenario_is_the_standard_model_at_its_defaults(point, name):
    assert point.shifts(name) == approx([*Shifts()], abs=1e-10)
    assert point.predict(name) == approx([*point.standard], rel=1e-11)


@pytest.mark.parametrize("name", [n for n in shipped_names() if shipped_scenario(n).linear])
def test_parameters_marked_linear_are(point, name):
    values = {each: math.sin(k + 1) for k, each in enumerate(shipped_scenario(name).linear)}
    singly = [point.change(name, **{each: 1.0}) for each in values]
    for observable, together in point.change(name, **values).items():
        summed = sum(x * one[observable] for x, one in zip(values.values(), singly, strict=True))
        assert together == approx(summed, rel=1e-9, abs=1e-11), observable


def test_oblique_slopes(point):
    changes = [point.change("oblique", **{name: 1.0}) for name in "STU"]
    for name, slopes in OBLIQUE_SLOPES.items():
        assert [each[name] for each in changes] == approx(slopes, rel=6e-4, abs=1e-12), name


def test_epsilon_slopes(point):
    relative = {
        "mW": (1.429 / 2, -1 / 2, -0.859 / 2, 0),
        "Gamma_Z": (1.350, 0, -0.454, 0.345),
        "R_l": (0.279, 0, -0.362, 0.494),
        "sigma_had": (-0.032, 0, 0.042, -0.196),
        "R_b": (-0.060, 0, 0.079, 1.796),
        "AFB_l": (35.41, 0, -46.00, 0),
    }
    changes = [point.change("epsilon", **{f"deps_{index}": 1.0}) for index in "123b"]
    for name, slopes in relative.items():
        found = [each[name] / getattr(point.standard, name) for each in changes]
        assert found == approx(slopes, rel=2e-4, abs=6e-4), name


@pytest.mark.parametrize(
    ("name", "expected"),
    [("W", (17.25e-3, -2.233e-3, -9.886e-5)), ("Y", (17.25e-3, 0.1219e-3, -3.300e-4))],
)
def test_w_and_y(point, name, expected):
    change = point.change("universal", **{name: 1e-3})
    assert (change["mW"], change["Gamma_Z"], change["sin2_l"]) == approx(expected, rel=5e-4)


def test_w_is_its_dimension_six_operators(point):
    c = -1e-3 / (point.sm.v / 1000) ** 2
    assert point.predict("universal", W=1e-3) == approx(
        [*point.predict("smeft", phil3=c, phiq3=c, ll=c)], rel=1e-12
    )


@seeded
@given(st.floats(-0.1, 0.1))
def test_flat_direction_of_y(point, Y):
    T_hat = point.sm.s2 / point.sm.c2 * Y
    assert point.predict("universal", S_hat=Y, T_hat=T_hat, Y=Y) == approx([*point.standard], 1e-12)


def test_zbb_slopes(point):
    names = ["Gamma_Z", "sigma_had", "R_l", "R_c", "R_b", "A_b", "AFB_b"]
    expected = {
        "dgL_b": [-1.721, 16.24, -20.50, 0.1702, -0.7751, -0.2989, -0.03293],
        "dgR_b": [0.3161, -2.983, 3.764, -0.03127, 0.1424, -1.627, -0.1793],
    }
    for parameter, slopes in expected.items():
        change = point.change("zbb", **{parameter: 1e-7})
        assert [change[name] / 1e-7 for name in names] == approx(slopes, rel=4e-4)


@pytest.mark.parametrize("dgR_b", [0.02, -0.17516])
def test_zbb_is_not_linearised(point, dgR_b):
    o = point.predict("zbb", dgL_b=0.003, dgR_b=dgR_b)
    assert (o.Gamma_b / point.standard.Gamma_b, o.A_b) == approx((1.005300, 0.897302), abs=1e-6)
    ratio = 1 - 4 / 3 * o.sin2_b
    assert 2 * ratio / (1 + ratio**2) == approx(o.A_b)


@seeded
@given(st.floats(-0.05, 0.05), st.floats(-0.2, 0.2), st.floats(0, 6))
def test_observables_are_rebuilt_from_the_full_widths(point, dgL_b, dgR_b, N_nu):
    o = shifted(point.standard, point.sm, Shifts(dgL_b=dgL_b, dgR_b=dgR_b, N_nu=N_nu))
    had = o.Gamma_u + o.Gamma_d + o.Gamma_s + o.Gamma_c + o.Gamma_b
    total = had + o.Gamma_e + o.Gamma_mu + o.Gamma_tau + N_nu * 0.16716
    peak = 389379.372 * 12 * math.pi * o.Gamma_e * had / (91.188 * total) ** 2
    assert (o.Gamma_had, o.Gamma_Z, o.sigma_had) == approx((had, total, peak), rel=1e-12)
    assert (o.R_l, o.R_b, o.R_c) == approx((had / o.Gamma_e, o.Gamma_b / had, o.Gamma_c / had))
    assert (o.AFB_b, o.Gamma_inv) == approx((0.75 * o.A_e * o.A_b, N_nu * 0.16716))


@pytest.mark.parametrize(
    ("kV", "S", "T"), [(0.95, 0.022611, -0.066153), (1.02, -0.010313, 0.030174), (-1.0, 0, 0)]
)
def test_kV_induces_S_and_T(point, kV, S, T):
    assert point.shifts("kappa", kV=kV)[:3] == approx((S, T, 0), abs=1e-6)


def test_fixed_cutoff(point):
    assert approx(0.022611, abs=1e-6) == point.shifts("kappa", kV=0.95, cutoff=9909.0).S
    assert approx(0.0975 / 6 / math.pi) == point.shifts("kappa", kV=0.95, cutoff=125.2 * math.e).S


def test_unlisted_kappas_follow_their_fellows(point):
    k = point.shifts("kappa", kt=0.9, kb=1.1, ktau=1.2)
    assert (k.kc, k.ks, k.kmu, k.kg) == (0.9, 1.1, 1.2, RESOLVED)
    k = point.shifts("kappa", kt=0.9, ktau=1.2, kc=1.0, kmu=1.0, kg=1.0)
    assert (k.kc, k.kmu, k.kg, k.kgam) == (1.0, 1.0, 1.0, RESOLVED)
