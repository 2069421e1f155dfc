"""The tables of an average."""

import math

from ewfit.analyses.average.result import Average
from ewfit.inputs.parsing.digits import published_place
from ewfit.physics.catalogue import find_quantity
from ewfit.report.tables.marks import warning_notes
from ewfit.report.typesetting.cells import Content, Interval, Label, Number, WithError
from ewfit.report.typesetting.rounding import matching_place
from ewfit.report.typesetting.table import Table


def average_tables(average: Average) -> list[Table]:
    """The four averages side by side, the measurements, and the error by source."""
    quantity = find_quantity(average.observable)
    plain = average.observable + f" [{average.unit}]" * bool(average.unit)
    heading: Content = Label.of(quantity) if quantity else plain
    warnings = warning_notes(average)
    return [
        averages_table(average, heading, warnings),
        measurements_table(average, heading, warnings),
        sources_table(average, warnings),
    ]


def averages_table(average: Average, heading: Content, warnings: list[str]) -> Table:
    best = min(average.measurements, key=lambda each: each.error)
    beside = published_place(best.value, [best.error], best.last_place)

    def with_error(mean: float, sd: float, is_sampled: bool) -> Content:
        # A sampled average's Monte Carlo error is not stored, so it gets no further digit.
        place = None if is_sampled else matching_place(sd, beside)
        return WithError(mean, sd, place=place) if math.isfinite(sd) else None

    rows: list[list[Content]] = [
        [
            name,
            with_error(estimate.mean, estimate.sd, name in ("common scale", "hierarchical")),
            Interval([estimate.interval68], estimate.sd),
            None if inflation is None else Number(inflation),
        ]
        for name, estimate, inflation in (
            ("weighted", average.weighted, 1.0),
            ("PDG scale factor", average.pdg, average.scale_factor),
            ("common scale", average.common_scale, average.common_inflation),
            ("hierarchical", average.hierarchical, None),
        )
    ]
    degrees = "degree" if average.dof == 1 else "degrees"
    notes = [
        f"Weighted average: chi2 = {average.chi2:.2f} for {average.dof} {degrees} of freedom, "
        f"p = {average.p_value:.2g}."
    ]
    if average.common_systematic:
        notes.append(
            f"Each average includes a common systematic error of {average.common_systematic:g}, "
            "which is not inflated."
        )
    return Table(
        "averages",
        f"Averages of {len(average.measurements)} measurements",
        ["Average", heading, "68 % interval", "Inflation"],
        rows,
        notes,
        warnings,
    )


def measurements_table(average: Average, heading: Content, warnings: list[str]) -> Table:
    rows: list[list[Content]] = [
        [
            each.label or each.name,
            WithError.measured(each.value, each.error, each.error, each.last_place),
            Number(each.weight, ".1%"),
            Number(each.error_on_error, "g") if each.error_on_error else None,
            Number(each.inflation),
        ]
        for each in average.measurements
    ]
    notes = [
        "The weights are those of the weighted average. Inflation is the posterior mean of the "
        "factor on the error, in the hierarchical one."
    ]
    if any(each.independent_error < each.error for each in average.measurements):
        notes.append("The error on an error acts on its independent part, not on what is shared.")
    return Table(
        "measurements",
        "Measurements",
        ["Measurement", heading, "Weight", "Error on error", "Inflation"],
        rows,
        notes,
        warnings,
    )


def sources_table(average: Average, warnings: list[str]) -> Table:
    total = average.weighted.sd
    rows: list[list[Content]] = [
        [name, Number(error, ".3g"), Number((error / total) ** 2, ".1%")]
        for name, error in [*average.error_sources.items(), ("total", total)]
    ]
    note = "The own errors are all that no name under shared_errors accounts for."
    columns = ["Source", "Error" + f" [{average.unit}]" * bool(average.unit), "Share of variance"]
    return Table("sources", "Error of the weighted average", columns, rows, [note], warnings)
