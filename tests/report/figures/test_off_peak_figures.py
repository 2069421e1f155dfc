"""What the figures of data off the Z pole show."""

import numpy as np
import pytest
from pytest import approx

import ewfit
from ewfit.analyses.posteriors.off_peak import lep2_ratios, measured_angles, w_y_ellipses
from ewfit.errors import InputError


def test_qweak_lies_at_its_published_angle(short_fit):
    result = ewfit.Result.open(short_fit("sm_off_peak"))
    points = {p.measurement and p.measurement.name: p for p in measured_angles(result).points}
    assert points["QW_p"][:3] == approx((0.157, 0.2383, 0.00105), abs=1e-4)
    # LEP and SLD have 0.23153(16), and the hadron colliders much the same.
    assert points[None].value == approx(0.2315 - 0.00032, abs=1e-4)
    assert len(ewfit.plot_running_angle(result).containers) == len(points) == 6


def test_lep2_is_drawn_over_the_standard_model(short_fit):
    fits = [ewfit.Result.open(short_fit(name)) for name in ("sm_off_peak", "universal_off_peak")]
    ratios = dict(lep2_ratios(fits[0]))["sigma_mumu"]
    assert (ratios.sqrt_s[5], ratios.measured[5]) == approx((188.6, 3.150 / 3.207))
    assert ratios.errors[0, 5] == approx(np.hypot(0.075, 0.016) / 3.207)
    axes = ewfit.plot_lep2(fits)
    # The data once, and a band only for the fit that has new physics.
    labels = [text.get_text() for text in axes[0, 0].figure.legends[0].get_texts()]
    assert axes.shape == (4, 1) and [each[:3] for each in labels] == ["SM", "Fit", "Dat"]


def test_low_energy_gives_a_band_in_W_and_Y(short_fit):
    found = w_y_ellipses(ewfit.Result.open(short_fit("universal_off_peak")))
    assert list(found) == ["W and Z", "Low energy", "LEP 2"]
    # All weak charges measure W + Y s^2/c^2. Their slopes in W, over their errors:
    error = np.linalg.norm([72.6 / 0.433, 107 / 3.6, 1.32 / 0.0045, 1.32 / 0.0054, 0.66 / 0.017])
    across = np.array([1, 0.3003])
    assert np.sqrt(across @ found["Low energy"].covariance @ across) == approx(1 / error, rel=0.03)


@pytest.mark.parametrize("plot", ["plot_running_angle", "plot_lep2", "plot_wy"])
def test_a_fit_without_the_data_is_refused(sm_file, plot):
    with pytest.raises(InputError, match=r"off_peak\.cfg"):
        getattr(ewfit, plot)(sm_file)
