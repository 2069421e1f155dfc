"""The figures of a whole basis and of the reach."""

import matplotlib.pyplot as plt
from pytest import approx

import ewfit
from ewfit.analyses.bounds.result import Bound, Bounds, CoefficientBounds
from ewfit.analyses.reach.masses import CASES
from ewfit.analyses.reach.result import ExcludedMass, Reach
from ewfit.inputs.config.editable import load_problem
from ewfit.physics.eft.flavour import directions


def test_124_rows_share_a_page_in_panels_that_a_long_warning_does_not_squeeze():
    alone, together = (Bound(0, 1, (-1, 1), (-2, 2), x, x < 1, True, {}) for x in (3.0, 0.5))
    labels = [each.parameter for each in directions("U2").values()]
    rows = tuple(CoefficientBounds(p.name, p.tex, p.unit, alone, together) for p in labels)
    found = Bounds("", rows, True, ("word " * 40,), load_problem("smeft_u2").conventions)
    figure = ewfit.plot_bounds(found).figure
    figure.draw_without_rendering()
    assert sum(len(ax.get_yticks()) for ax in figure.axes) == 124
    assert min(ax.get_position().width for ax in figure.axes) > 0.2
    assert figure.axes[0].get_legend().get_window_extent().y1 < figure.bbox.height
    assert figure.get_figheight() < 9.5
    plt.close(figure)


def test_a_bar_ends_at_the_mass_of_the_third_generation():
    masses = [ExcludedMass("today", f, g, 1000.0 * (g or 7), "", (), True) for f, g in CASES]
    ax = ewfit.plot_reach(Reach(tuple(masses), 1.0, {"today": "Today"}, {}, True, ()))
    tops = sorted(bar.get_y() + bar.get_height() for bar in ax.containers[0])
    assert tops == approx([3] * 14 + [7] * 19)
    plt.close(ax.figure)
