"""Fits to data off the Z pole, beside independent recomputations and published limits."""

import math
from collections.abc import Iterator

import numpy as np

import ewfit
from ewfit.arrays import Floats
from ewfit.errors import collected_warnings
from ewfit.inputs.config.editable import load_problem
from validation.common import ROOT, Comparison, Row, reference, with_error
from validation.published import fit_of, rounding

FIGURES = reference("off_peak")
WITHOUT_LEP2 = "data.remove=lep2_sigma_mumu, lep2_sigma_tautau, lep2_AFB_mumu, lep2_AFB_tautau"
SIGMAS, ERRORS = 0.15, 0.05
# The recomputation has one row more, and QW_e = -0.0403.
CHI2_TOLERANCE = 0.3
LEVEL, Z_95 = 3.84, 1.96


def universal_rows(variant: str, *settings: str) -> Iterator[Row]:
    entry = FIGURES["universal"][variant]
    settings = (*settings, *[WITHOUT_LEP2] * (not entry["lep2"]))
    summary = fit_of("universal_off_peak", *settings).summary
    for name, figure in entry["posterior"].items():
        value, error = figure.split(" ± ")
        mean, sd = (1000 * x for x in (summary.quantities[name].mean, summary.quantities[name].sd))
        shift, sigma = mean - float(value), float(error)
        passed = abs(shift) <= SIGMAS * sigma and abs(sd - sigma) <= ERRORS * sigma + rounding(
            error
        )
        yield Row(
            [variant, f"`{name}`", with_error(mean, sd), figure, f"{shift / sigma:+.2f}"], passed
        )
    standard = ewfit.likelihood("sm_off_peak", settings).chi2_min
    for label, key, found in (
        ("χ²_min", "chi2_min", summary.chi2_min),
        ("SM's χ²_min", "chi2_sm", standard),
    ):
        cells = [variant, label, f"{found:.2f}", f"{entry[key]:.1f}", ""]
        yield Row(cells, abs(found - entry[key]) <= CHI2_TOLERANCE)


def ends(values: Floats, delta_chi2: Floats) -> tuple[float, float]:
    """Where a profile first and last lies below `LEVEL`, by interpolation."""
    rise = np.sqrt(delta_chi2)
    first, last = np.flatnonzero(rise < math.sqrt(LEVEL))[[0, -1]]
    pairs = ([first, max(first - 1, 0)], [last, min(last + 1, len(values) - 1)])
    low, high = (float(np.interp(math.sqrt(LEVEL), rise[k], values[k])) for k in pairs)
    return low, high


def z_prime_limits(charges: str) -> list[float]:
    """The least mass, and the range of 1000 theta."""
    config = ROOT / "validation" / "reference" / "z_prime_2009.cfg"
    likelihood = ewfit.likelihood(load_problem(config, [f"z_prime.charges={charges}"]))
    masses, angles = np.geomspace(101, 2e4, 100), np.linspace(-4e-3, 4e-3, 41)
    with collected_warnings():  # of points far beyond the limits, where first order fails
        by_mass = likelihood.chi2({"M": masses})
        by_angle = likelihood.chi2({"theta_m": angles})
    lowest = min(by_mass.min(), by_angle.min())
    return [ends(masses, by_mass - lowest)[0], *ends(1000 * angles, by_angle - lowest)]


def z_prime_rows(charges: str) -> Iterator[Row]:
    entry, (mass, low, high) = FIGURES["z_prime"][charges], z_prime_limits(charges)
    published, recomputed = entry["published"], entry["recomputed"]
    allowed = entry.get("sigmas", SIGMAS)
    # The data measure 1/M^2, and a limit lies about 1.96 of its errors from zero.
    shift = Z_95 * ((recomputed[0] / mass) ** 2 - 1)
    cells = [f"{mass:.0f}", str(recomputed[0]), str(published[0])]
    yield Row(
        [f"`{charges}`", "M above [GeV]", *cells], abs(shift) <= allowed + 2 * Z_95 * 5 / mass
    )
    sigma = (recomputed[2] - recomputed[1]) / (2 * Z_95)
    worst = max(abs(low - recomputed[1]), abs(high - recomputed[2]))
    cells = [f"{a:.1f} to {b:.1f}" for a, b in ((low, high), recomputed[1:], published[1:])]
    yield Row([f"`{charges}`", "1000 θ", *cells], worst <= allowed * sigma + 0.05)


def dark_photon_rows() -> Iterator[Row]:
    for mass, figure in FIGURES["dark_photon"].items():
        likelihood = ewfit.likelihood("dark_photon", [WITHOUT_LEP2, f"parameters.M={mass}"])
        epsilons = np.linspace(0, 0.04, 81)
        chi2 = likelihood.chi2({"epsilon": epsilons})
        limit = ends(epsilons, chi2 - chi2.min())[1]
        passed = Z_95 * abs((limit / figure) ** 2 - 1) <= SIGMAS + 2 * Z_95 * 0.0005 / figure
        cells = [f"{limit:.4f}", str(figure), "about 0.03"]
        yield Row(["dark photon", f"ε below, at {mass} GeV", *cells], passed)


def off_peak() -> list[Comparison]:
    universal = [row for variant in FIGURES["universal"] for row in universal_rows(variant)]
    limits = [row for charges in FIGURES["z_prime"] for row in z_prime_rows(charges)]
    return [
        Comparison(["Data", "Quantity", "ewfit", "Recomputed", "Difference [σ]"], universal),
        Comparison(
            ["Boson", "95 % limit", "ewfit", "Recomputed", "Published"],
            [*limits, *dark_photon_rows()],
        ),
    ]
