"""Tables of profile likelihoods."""

import itertools
import math
from collections.abc import Sequence

from ewfit.analyses.profile.result import Profile, Profile2D, ProfileCurve
from ewfit.report.tables import marks
from ewfit.report.typesetting.cells import Content, Interval, Label, Number, Rounded
from ewfit.report.typesetting.table import Section, Table

DELTA_CHI2 = Label("Delta chi2", r"\Delta\chi^2")


def curves(found: Profile) -> dict[str, ProfileCurve]:
    without = {"Profile, no theory errors": found.without_theory} if found.without_theory else {}
    return {"Profile": found, **without}


def rounding_error(found: Profile, pieces: Sequence[tuple[float, float]]) -> float:
    """On a logarithmic scale, a wide interval must not round its lower end to nothing."""
    error = min(high - low for low, high in pieces) / 2
    return min(error, pieces[0][0]) if found.is_log and pieces[0][0] > 0 else error


def interval_rows(found: Profile) -> list[list[Content]]:
    label, posterior = Label.of(found.quantity), found.bayesian
    doubts = marks.UNCONVERGED * (not found.converged) + marks.OUTSIDE * bool(found.outside_range)
    rows: list[list[Content]] = []

    def cell(content: Content, is_open: bool = False) -> Content:
        return marks.marked(content, doubts + marks.LIMITED * (is_open or found.prior_driven))

    for method, curve in curves(found).items():
        error = rounding_error(found, curve.interval68)
        row: list[Content] = [label, method, cell(Rounded(curve.best, error))]
        for pieces in (curve.interval68, curve.interval95):
            is_open = any(end in curve.open_ends for piece in pieces for end in piece)
            row.append(cell(Interval(pieces, error), is_open))
        rows.append(row)
    error = rounding_error(found, posterior.hdi68)
    regions = [cell(Interval(pieces, error)) for pieces in (posterior.hdi68, posterior.hdi95)]
    return [*rows, [label, "Posterior", cell(Rounded(posterior.mode, error)), *regions]]


def profile_table(found: Profile | Profile2D) -> Table:
    """Best values and intervals, with and without theory errors, beside the posterior's."""
    profiles = found.profiles if isinstance(found, Profile2D) else (found,)
    rows: list[list[Content] | Section] = [row for each in profiles for row in interval_rows(each)]
    notes = [
        f"Profile: Delta chi2 below 1 and 3.84, from chi2 = {found.chi2_min:.2f}. "
        "Posterior: mode and highest-density intervals."
    ]
    notes += [
        f"At the SM's {each.quantity.name} = {each.sm_value:g}, "
        f"Delta chi2 = {Number(each.delta_chi2_sm)}."
        for each in profiles
        if each.delta_chi2_sm is not None and each.delta_chi2_sm < math.inf
    ]
    if any(curve.open_ends for each in profiles for curve in curves(each).values()):
        notes.append("† The range of a prior or of the model ends this interval, not the data.")
    notes += [marks.FLAT_NOTE] * any(each.prior_driven for each in profiles)
    notes += [marks.UNCONVERGED_NOTE] * any(not each.converged for each in profiles)
    notes += [marks.OUTSIDE_NOTE] * bool(found.outside_range)
    if profiles[0].left_out:
        notes.append(f"Left out: {', '.join(profiles[0].left_out)}.")
    title = f"Profile likelihood: {found.title or found.name}"
    warnings = marks.warning_notes(found)
    columns = ["Quantity", "Method", "Best", "68 %", "95 %"]
    return Table("profile", title, columns, rows, notes, warnings)


def scan_table(found: Profile | Profile2D) -> Table:
    """Delta chi2 at each point of the grid."""
    profiles = found.profiles if isinstance(found, Profile2D) else (found,)
    axes = (found.y, found.x) if isinstance(found, Profile2D) else (found.values,)
    scans = [found.delta_chi2.ravel()]
    columns: list[Content] = [*(Label.of(each.quantity) for each in profiles), DELTA_CHI2]
    if found.without_theory:
        scans.append(found.without_theory.delta_chi2.ravel())
        columns.append("No theory errors")
    rows = [
        [
            *(Number(value, ".8g") for value in reversed(point)),
            *(Number(s[k], ".3f") for s in scans),
        ]
        for k, point in enumerate(itertools.product(*axes))
    ]
    warnings = marks.warning_notes(found)
    return Table("scan", f"Profile scan: {found.title or found.name}", columns, rows, (), warnings)
