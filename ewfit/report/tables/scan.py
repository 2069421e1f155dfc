"""The table of a scan."""

import math

from ewfit.analyses.scan.result import Scan, ScanPoint
from ewfit.report.typesetting.cells import Content, Label, Marked, Number, WithError
from ewfit.report.typesetting.table import Table

NOT_CONVERGED, HAS_WARNINGS, UNRELIABLE = "!", "*", "?"
MOST_FAILURES = 3


def scan_table(found: Scan) -> Table:
    """A row for each point."""
    columns: list[Content] = [axis.setting for axis in found.axes]
    columns += [Label.of(found.quantities[name]) for name in found.shown]
    columns += [Label("chi2_min", r"\chi^2_\mathrm{min}"), "dof", Label("ln_evidence", r"\ln Z")]
    fitted = [point for point in found.points if not point.failure]
    notes = ["Posterior means and standard deviations."] * bool(found.shown)
    notes += [
        f"{axis.setting} = {axis.texts[0]} in the first row, and likewise below."
        for axis in found.axes
        if axis.is_template
    ]
    if not found.same_data:
        differing = "The data differ between rows, or the input schemes do"
        notes.append(f"{differing}, so the evidences give no Bayes factors.")
    if not all(point.ln_evidence.reliable for point in fitted):
        notes.append(f"{UNRELIABLE} This evidence is not reliable.")
    if warned := [point for point in fitted if point.converged and point.warnings]:
        notes.append(
            f"{HAS_WARNINGS} This fit has warnings, which --json lists. "
            f"The first: {warned[0].warnings[0]}"
        )
    failures = dict.fromkeys(point.failure for point in found.points if point.failure)
    notes += [f"No fit: {failure}" for failure in failures][:MOST_FAILURES]
    warnings = []
    if bad := [point for point in found.points if not point.converged]:
        cause = "there is no fit" if bad[0].failure else " ".join(bad[0].warnings[:1])
        warnings.append(
            f"NOT CONVERGED at {len(bad)} of {len(found.points)} points, "
            f"marked {NOT_CONVERGED}. At the first: {cause}"
        )
    rows = [point_row(point, found.shown) for point in found.points]
    return Table("scan", f"Scan of {found.name}", columns, rows, notes, warnings)


def point_row(point: ScanPoint, shown: tuple[str, ...]) -> list[Content]:
    place = [v if isinstance(v, str) else Number(v, ".7g") for v in point.values.values()]
    estimates = [WithError(*point.estimate(name)) for name in shown]
    chi2: Content = Number(point.chi2_min)
    if not point.converged or point.warnings:
        chi2 = Marked(chi2, HAS_WARNINGS if point.converged else NOT_CONVERGED)
    evidence: Content = WithError(*point.estimate("ln_evidence"))
    if not (point.ln_evidence.reliable or math.isnan(point.ln_evidence.value)):
        evidence = Marked(evidence, UNRELIABLE)
    return [*place, *estimates, chi2, point.dof, evidence]
