"""The SMEFT against an independent derivation and against flavio."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from ewfit.physics.scenario import shipped_scenario
from validation.common import reference

FLAVIO = reference("flavio_smeft")
SMEFT = shipped_scenario("smeft")
WCXF_NAMES = [name for name in SMEFT.basis if name.startswith(("phi", "ll_"))]

UNIVERSAL = ["phiWB", "phiD", "ll", "phil1", "phil3", "phie", "phiq1", "phiq3", "phiu", "phid"]
# fmt: off
SLOPES = {
    "mW": [-3.816, -1.741, 1.046, 0, -2.091, 0, 0, 0, 0, 0],
    "Gamma_W": [-0.2977, -0.1358, 0.2083, 0, -0.3342, 0, 0, 0.1711, 0, 0],
    "BR_W_l": [0, 0, 0, 0, 0.008865, 0, 0, -0.008865, 0, 0],
    "Gamma_Z": [-0.1253, -0.102, 0.2041, -0.02821, -0.3148, -0.02811, 0.07067, 0.2461, 0.03915,
                -0.02895],
    "sigma_had": [0.1927, 0.04068, -0.08135, 6.31, 2.428, -3.698, -0.6669, -2.322, -0.3694, 0.2732],
    "R_l": [-0.8305, -0.1752, 0.3504, -2.685, -3.386, 2.316, 0.8417, 2.931, 0.4662, -0.3447],
    "R_c": [-0.002861, -0.0006025, 0.001205, 0, -0.00241, 0, -0.03218, 0.0008424, 0.007368,
            0.002863],
    "R_b": [0.001892, 0.0003946, -0.0007893, 0, 0.001579, 0, 0.0212, -0.0005416, -0.004852,
            -0.001915],
    "sin2_l": [0.04749, 0.01002, -0.02003, -0.01404, 0.02602, -0.01628, 0, 0, 0, 0],
    "A_l": [-0.3737, -0.07882, 0.1576, 0.1105, -0.2048, 0.1281, 0, 0, 0, 0],
    "A_c": [-0.1644, -0.03467, 0.06934, 0, -0.1387, 0, -0.04858, 0.04858, -0.1088, 0],
    "A_b": [-0.03049, -0.006443, 0.01289, 0, -0.02577, 0, 0.00906, 0.00906, 0, 0.04933],
    "AFB_l": [-0.08234, -0.01737, 0.03473, 0.02434, -0.04512, 0.02822, 0, 0, 0, 0],
    "AFB_c": [-0.2053, -0.0433, 0.08659, 0.05533, -0.1179, 0.06415, -0.005352, 0.005352, -0.01199,
              0],
    "AFB_b": [-0.2654, -0.05597, 0.1119, 0.07745, -0.1464, 0.0898, 0.000998, 0.000998, 0, 0.005434],
}
# fmt: on


def test_flavour_universal_slopes(point):
    changes = [point.change("smeft", **{name: 1.0}) for name in UNIVERSAL]
    for name, expected in SLOPES.items():
        assert [each[name] for each in changes] == approx(expected, rel=6e-4, abs=1e-12), name
    matrix = [list(each.values()) for each in changes]
    assert np.linalg.matrix_rank(matrix, tol=1e-9) == 8


@pytest.mark.parametrize("name", SMEFT.includes)
def test_universal_coefficient_is_all_its_generations(point, name):
    parts = {n: 0.6 if n[-4:] in ("1221", "1331", "2332") else 0.3 for n in SMEFT.includes[name]}
    assert point.shifts("smeft", **{name: 0.3}) == approx(point.shifts("smeft", **parts), 1e-14)


def test_w_mass_equals_flavio_with_its_inputs(point_with):
    point = point_with(alpha=0.00781549, mZ=91.1876)
    ours = [point.change("smeft", **{name: 1.0})["mW"] / 80.356 for name in WCXF_NAMES]
    theirs = [FLAVIO["mW"].get(name, 0.0) / 80.3550697 for name in WCXF_NAMES]
    assert ours == approx(theirs, rel=1e-5, abs=1e-12)


@settings(derandomize=True, max_examples=20, deadline=None, database=None)
@given(st.floats(-5, 5), st.floats(-5, 5), st.floats(1 / 135, 1 / 125))
def test_two_directions_are_flat(point_with, phiWB, phiD, alpha):
    point = point_with(alpha=alpha)
    cot2 = point.sm.c2 / point.sm.s2
    triplet = -math.sqrt(cot2) * phiWB - cot2 / 4 * phiD
    hypercharges = {"phil1": -1 / 2, "phiq1": 1 / 6, "phie": -1, "phiu": 2 / 3, "phid": -1 / 3}
    singlets = {name: y / 2 * phiD for name, y in hypercharges.items()}
    found = point.predict("smeft", phiWB=phiWB, phiD=phiD, phil3=triplet, phiq3=triplet, **singlets)
    assert found == approx([*point.standard], rel=1e-11)
