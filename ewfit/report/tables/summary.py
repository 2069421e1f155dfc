"""The tables of one fit."""

import math
from collections.abc import Iterable, Sequence

from ewfit.fit.summary.descriptions import MOST_POINTS
from ewfit.fit.summary.values import MeasurementSummary, QuantitySummary, SearchSummary, Summary
from ewfit.inputs.datafiles.rows import split_name
from ewfit.physics.standard_model.parameters import THEORY_PARAMETERS, is_new_physics
from ewfit.report.tables import sampled_cells
from ewfit.report.tables.constraints import coefficient_groups, directions_table, left_to_prior
from ewfit.report.tables.grouping import grouped
from ewfit.report.tables.statements import statement_notes
from ewfit.report.typesetting.cells import Content, Label, Marked, Number, Rounded, WithError
from ewfit.report.typesetting.table import Section, Table

PRIOR_DRIVEN = "* The data leave it free along a flat direction, so it depends on the prior."
EXTRAPOLATED = "‡ It rests on formulas outside their range, in over 1 % of the posterior."
# A correlation matrix with more columns than this gets a table of its own.
MOST_CORRELATIONS = 6
# Of many coefficients, a correlation matrix shows so many.
MOST_CORRELATED = 12
# More modes than this would not fit across a page.
MOST_MODE_COLUMNS = 8


def summary_tables(summary: Summary) -> tuple[list[Table], list[Table]]:
    """What `ewfit summary` prints, and what it keeps for ``--table``."""
    shown = [posterior_table(summary)]
    if summary.constraints:
        shown.append(directions_table(summary.constraints, fit_warning_notes(summary)))
    if new_physics_parameters(summary):
        shown.append(new_physics_table(summary))
    if len(summary.modes) > 1:
        shown.append(modes_table(summary))
    on_request = (intervals_table, points_table, correlation_table, priors_table, diagnostics_table)
    return shown, [table(summary) for table in on_request]


def new_physics_parameters(summary: Summary) -> list[str]:
    """If they are many, those that the data narrow most come first."""
    if summary.constraints:
        return list(summary.constraints.narrowing)
    return list(filter(is_new_physics, summary.parameters))


def correlated_parameters(summary: Summary) -> list[str]:
    """Those that a correlation matrix shows unless others are asked for."""
    if summary.constraints:
        return new_physics_parameters(summary)[:MOST_CORRELATED]
    return main_parameters(summary) or list(summary.parameters)


def main_parameters(summary: Summary) -> list[str]:
    """The sampled parameters, less the theory errors that a Gaussian prior holds in place."""
    return [
        name
        for name in summary.parameters
        if name not in THEORY_PARAMETERS or not _is_gaussian(summary.quantities[name])
    ]


def convergence_warnings(summary: Summary) -> list[str]:
    return [] if summary.converged else ["NOT CONVERGED: do not rely on these numbers."]


def fit_warning_notes(summary: Summary) -> list[str]:
    """What every table of the fit carries, since each can be exported alone."""
    return [*convergence_warnings(summary), *summary.warnings]


def quantity_label(summary: Summary, name: str, tag: str = "") -> Label:
    quantity = summary.quantities[name]
    return Label(name, quantity.tex, quantity.unit, tag)


def posterior_table(summary: Summary) -> Table:
    parameters = [name for name in main_parameters(summary) if _has_own_row(summary, name)]
    observables = [name for name in summary.quantities if name not in summary.parameters]
    measurements = [each for q in summary.quantities.values() for each in q.measurements]
    flat = [
        measurement
        for measurement in measurements
        if measurement.flat_error and not measurement.bound
    ]
    is_inflated = any(measurement.inflation is not None for measurement in measurements)

    def row(name: str, measured: MeasurementSummary | None) -> list[Content]:
        quantity = summary.quantities[name]
        has_several = measured is not None and len(quantity.measurements) > 1
        tag = split_name(measured.name)[1] if measured and has_several else ""
        inflation = measured.inflation if measured else None
        return [
            quantity_label(summary, name, tag),
            sampled_cells.measured_cell(measured) if measured else None,
            *([None if inflation is None else Number(inflation)] if is_inflated else []),
            marked_posterior(quantity),
        ]

    rows: list[Sequence[Content] | Section] = []
    for heading, names in [("Parameters", parameters), *grouped("Observables", observables)]:
        rows += [Section(heading)] if names else []
        for name in names:
            rows += [row(name, each) for each in summary.quantities[name].measurements or [None]]
    columns = ["Quantity", "Measurement", *["Error inflation"] * is_inflated, "Posterior"]
    notes = [
        *mark_notes(summary, [*parameters, *observables]),
        *shape_notes(summary, [*parameters, *observables]),
        *(f"{m.name} also has a flat error of ± {m.flat_error:g}." for m in flat),
        *prior_notes(summary),
        f"Theory: {summary.theory.description}.",
        *[f"{summary.conventions_text}."] * bool(summary.conventions_text),
        *fit_notes(summary),
    ]
    title = summary.title or summary.name
    return Table("posterior", title, columns, rows, notes, fit_warning_notes(summary))


def fit_notes(summary: Summary) -> list[str]:
    """How good the fit is, and how it was made."""
    goodness = f"chi2_min = {Number(summary.chi2_min)} for {summary.dof} degrees of freedom"
    if not math.isnan(summary.p_value):
        goodness += f", p = {Number(summary.p_value, '#.2g')}"
    evidence = summary.ln_evidence
    if not summary.parameters:
        exact = f"No parameter is sampled, so ln evidence = ln L = {Number(evidence.value, '.3f')}."
        return [f"{goodness}.", *statement_notes(summary), exact]
    doubt = "" if evidence.reliable else " (not reliable)"
    judged = [quantity for quantity in summary.quantities.values() if not quantity.undefined]
    r_hat, ess = max(each.r_hat for each in judged), min(each.ess for each in judged)
    return [
        f"{goodness}.",
        *statement_notes(summary),
        f"ln evidence = {WithError(evidence.value, evidence.error)}{doubt}.",
        f"{summary.chains} × {summary.draws:,} draws by {summary.method}, seed {summary.seed}, "
        f"acceptance {Number(summary.acceptance, '.0%')}.",
        *_search_notes(summary.search),
        f"{'Converged' if summary.converged else 'Not converged'}: "
        f"largest R-hat {Number(r_hat, '.4f')}, smallest ESS {Number(ess, ',.0f')}.",
    ]


def new_physics_table(summary: Summary) -> Table:
    names = new_physics_parameters(summary)
    correlated = names if 1 < len(names) <= MOST_CORRELATIONS else []
    groups = coefficient_groups(summary, summary.constraints) if summary.constraints else {}
    names = [name for group in groups.values() for name in group] if groups else names
    rows: list[Sequence[Content] | Section] = [
        [
            quantity_label(summary, name),
            marked_posterior(summary.quantities[name]),
            _highest_density(summary.quantities[name], 95),
            *_correlations(summary, name, correlated),
        ]
        for name in names
    ]
    for heading, group in reversed(groups.items()):
        if group:
            rows.insert(names.index(group[0]), Section(heading))
    columns: list[Content] = [
        "Parameter",
        "Posterior",
        "95 % interval",
        *_symbols(summary, correlated),
    ]
    notes = ["Intervals are those of highest density.", *mark_notes(summary, names)]
    notes += [f"Flat direction: {_ratios(each)}." for each in summary.flat_directions]
    notes += left_to_prior(summary, names)
    title = "New-physics parameters" + " and their correlations" * bool(correlated)
    return Table("new-physics", title, columns, rows, notes, fit_warning_notes(summary))


def modes_table(summary: Summary) -> Table:
    shown, others = summary.modes[:MOST_MODE_COLUMNS], summary.modes[MOST_MODE_COLUMNS:]
    rows: list[list[Content]] = [
        ["Weight", *(sampled_cells.mode_weight(summary, mode.weight) for mode in shown)]
    ]
    for name in main_parameters(summary):
        # The spread over all modes would leave too few digits to tell them apart.
        quantity = summary.quantities[name]
        error = min(high - low for low, high in quantity.hdi68) / 2
        places = [_marked(quantity, Rounded(mode.point[name], error)) for mode in shown]
        rows.append([quantity_label(summary, name), *places])
    columns = ["Quantity", *(f"Mode {number + 1}" for number in range(len(shown)))]
    at_least = "at least " * (summary.chains * summary.draws > MOST_POINTS and summary.jumps > 0)
    notes = [f"The chains jumped between modes {at_least}{summary.jumps:,} times."]
    if others:
        weight = sampled_cells.mode_weight(summary, sum(mode.weight for mode in others))
        notes.append(f"The other {len(others):,} modes weigh {weight} together; see --json.")
    notes += mark_notes(summary, main_parameters(summary))
    title = "Modes of the posterior"
    return Table("modes", title, columns, rows, notes, fit_warning_notes(summary))


def intervals_table(summary: Summary) -> Table:
    rows = [
        [
            quantity_label(summary, name),
            sampled_cells.central_interval(quantity, 68),
            sampled_cells.central_interval(quantity, 95),
            _highest_density(quantity, 68),
            _highest_density(quantity, 95),
        ]
        for name, quantity in summary.quantities.items()
    ]
    columns = ["Quantity", "Central 68 %", "Central 95 %"]
    columns += ["Highest density 68 %", "Highest density 95 %"]
    notes = mark_notes(summary, summary.quantities)
    title = "Credible intervals"
    return Table("intervals", title, columns, rows, notes, fit_warning_notes(summary))


def points_table(summary: Summary) -> Table:
    rows: list[list[Content]] = []
    for name, quantity in summary.quantities.items():
        points = [sampled_cells.point_estimate(quantity, k) for k in ("mean", "median", "mode")]
        peaks = (summary.map_point, summary.ml_point)
        points += [Rounded(peak.get(name, math.nan), quantity.sd) for peak in peaks]
        cells = [_marked(quantity, point) for point in points]
        rows.append([quantity_label(summary, name), *cells])
    columns = ["Quantity", "Mean", "Median", "Mode", "MAP", "ML"]
    notes = [
        "The mode is that of each marginal. MAP is the peak of the joint posterior, "
        "and ML the minimum of chi2.",
        *mark_notes(summary, summary.quantities),
    ]
    return Table("points", "Point estimates", columns, rows, notes, fit_warning_notes(summary))


def correlation_table(summary: Summary) -> Table:
    names = correlated_parameters(summary)
    rows = [[s, *_correlations(summary, s.name, names)] for s in _symbols(summary, names)]
    columns: list[Content] = ["Parameter", *_symbols(summary, names)]
    title = "Correlations of the parameters"
    note = "These are the coefficients that the data narrow most; --json has all the parameters."
    notes = [note] * bool(summary.constraints)
    return Table("correlations", title, columns, rows, notes, fit_warning_notes(summary))


def priors_table(summary: Summary) -> Table:
    rows = [
        [quantity_label(summary, name), quantity.prior, marked_posterior(quantity)]
        for name, quantity in summary.quantities.items()
        if name in summary.parameters
    ]
    fixed = ", ".join(f"{name} = {value:.10g}" for name, value in summary.fixed.items())
    notes = [*summary.prior_cuts, *mark_notes(summary, summary.parameters)]
    notes += [f"Fixed: {fixed}."] * bool(fixed)
    columns = ["Parameter", "Prior", "Posterior"]
    title = "Priors, with the theory errors"
    return Table("priors", title, columns, rows, notes, fit_warning_notes(summary))


def diagnostics_table(summary: Summary) -> Table:
    rows = [
        [
            *_symbols(summary, [name]),
            Number(quantity.r_hat, ".4f"),
            Number(quantity.ess, ",.0f"),
            Number(quantity.ess_tail, ",.0f"),
            Number(quantity.autocorrelation_time),
        ]
        for name, quantity in summary.quantities.items()
    ]
    columns: list[Content] = [
        "Quantity",
        Label("R-hat", r"\hat{R}"),
        "ESS",
        "Tail ESS",
        "Autocorrelation time",
    ]
    notes = [f"Burn-in of {summary.burn_in:,} steps, then one draw kept in {summary.thin}."]
    title = "Diagnostics of the kept draws"
    return Table("diagnostics", title, columns, rows, notes, fit_warning_notes(summary))


def _has_own_row(summary: Summary, name: str) -> bool:
    """Many coefficients have their own tables, and would bury the measurements."""
    is_one_of_many = summary.constraints is not None and name in summary.constraints.narrowing
    return not is_one_of_many or bool(summary.quantities[name].measurements)


def _search_notes(search: SearchSummary | None) -> list[str]:
    if search is None:
        return []
    basin = Number(100 * search.smallest_basin, ".2g" if search.smallest_basin < 0.99 else ".0f")
    notes = [f"The search finds a mode whose basin is over {basin} % of the prior, 19 times in 20."]
    if restless := search.starts - search.finished:
        notes.append(
            f"{restless:,} of its {search.starts:,} climbs ran out of steps, and do not count."
        )
    if search.tuning_stopped:
        share = Number(100 * search.efficiency, ".2g")
        notes.append(f"Tuning stopped at an efficiency of {share} %, which slows the chains.")
    return notes


def marked_posterior(quantity: QuantitySummary, beside: int | None = None) -> Content:
    return _marked(quantity, sampled_cells.mean_and_sd(quantity, beside))


def _highest_density(quantity: QuantitySummary, percent: int) -> Content:
    return _marked(quantity, sampled_cells.highest_density(quantity, percent))


def _marked(quantity: QuantitySummary, content: Content) -> Content:
    mark = "*" * quantity.prior_driven + "†" * (quantity.undefined > 0)
    mark += "‡" * quantity.extrapolated
    return Marked(content, mark) if mark else content


def mark_notes(summary: Summary, names: Iterable[str]) -> list[str]:
    quantities = [summary.quantities[name] for name in names]
    notes = [PRIOR_DRIVEN] * any(quantity.prior_driven for quantity in quantities)
    if any(quantity.undefined > 0 for quantity in quantities):
        notes.append("† It has no formula at some draws, which are left out.")
    return notes + [EXTRAPOLATED] * any(quantity.extrapolated for quantity in quantities)


def shape_notes(summary: Summary, names: Sequence[str]) -> list[str]:
    """For the posteriors that a mean and a standard deviation describe badly."""
    quantities = {name: summary.quantities[name] for name in names}
    notes = [
        f"{name} {_highest_density(quantity, 95)} at 95 %."
        for name, quantity in quantities.items()
        if quantity.limit95 and not quantity.prior_driven
    ]
    if peaked := [name for name, quantity in quantities.items() if len(quantity.hdi95) > 1]:
        notes.append(
            f"Several peaks, so see the intervals rather than the mean: {', '.join(peaked)}."
        )
    return notes


def _is_gaussian(quantity: QuantitySummary) -> bool:
    return "gaussian" in (quantity.prior or "").partition("(")[0]


def prior_notes(summary: Summary) -> list[str]:
    """A Gaussian prior acts as a measurement does, so it is shown with them."""
    quantities = {
        name: summary.quantities[name]
        for name in main_parameters(summary)
        if _has_own_row(summary, name)
    }
    return [f"Prior on {name}: {q.prior}." for name, q in quantities.items() if _is_gaussian(q)]


def _symbols(summary: Summary, names: Sequence[str]) -> list[Label]:
    return [Label(name, summary.quantities[name].tex) for name in names]


def _correlations(summary: Summary, name: str, others: Sequence[str]) -> list[Content]:
    return [sampled_cells.correlation(summary, name, other) for other in others]


def _ratios(direction: dict[str, float]) -> str:
    if len(direction) == 1:
        return next(iter(direction))
    return f"{' : '.join(direction)} = {' : '.join(f'{step:.3g}' for step in direction.values())}"
