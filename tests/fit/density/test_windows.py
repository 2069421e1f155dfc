"""A fit and a profile with a window, against closed forms."""

import numpy as np
from pytest import approx

import ewfit

CONFIG = """\
[fit]
model = oblique
[parameters]
S = flat(-1, 1)
T = flat(-1, 1)
U = flat(-1, 1)
mZ = 91.1875
mt = 172.6
dalpha_had5 = 0.0276
[theory]
errors = none
[measurements]
S = 0 +- 0.05
U = 0 +- 0.05
mW = 80.355 +- 0.005 (flat)
[sampler]
draws = 2000
seed = 1
"""


def test_a_profile_slides_along_the_edge_of_a_window(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = ewfit.run(ewfit.Config.from_text(CONFIG).problem())
    found = ewfit.profile(result, "T").to_json()
    zero = ewfit.predict({}, "oblique")["mW"]
    s, t, u = (ewfit.predict({name: 1.0}, "oblique")["mW"] - zero for name in "STU")
    # Beyond the window, S and U make up the rest at their Gaussian cost.
    reach = 0.005 + 0.05 * np.hypot(s, u)
    exact = (80.355 - zero + np.array([-reach, reach])) / t
    assert found["converged"]
    # The soft edge moves each end by a few of its widths, 5e-6 GeV, over the slope of 0.44 GeV.
    assert found["interval68"][0] == approx(exact.tolist(), abs=1e-4)


def test_chi2_and_a_limit_slide_along_it_too():
    problem = ewfit.Config.from_text(CONFIG).problem()
    zero = ewfit.predict({}, "oblique")["mW"]
    s, t, u = (ewfit.predict({name: 1.0}, "oblique")["mW"] - zero for name in "STU")
    T, spread = np.linspace(-0.3, 0.3, 61), 0.05 * np.hypot(s, u)
    beyond = np.maximum(np.abs(zero + t * T - 80.355) - 0.005, 0)
    found = ewfit.likelihood(problem).profile({"T": T})
    assert set(found.status) == {"ok"}
    # The search keeps 2e-5 GeV inside the soft edge, which moves chi2 by 0.001 times its root.
    assert found.chi2 == approx((beyond / spread) ** 2, abs=0.004, rel=0.001)
    (limit,) = ewfit.limit(problem, "T", method="profile").limits
    exact = (80.355 - zero + np.array([-1, 1]) * (0.005 + 1.96 * spread)) / t
    assert limit.intervals[0] == approx(tuple(exact), abs=1e-4)
