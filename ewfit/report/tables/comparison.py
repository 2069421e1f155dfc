"""The tables of a comparison of models."""

from ewfit.analyses.compare.result import ComparedModel, Comparison, WidthPoint
from ewfit.report.tables.marks import LIMITED, OUTSIDE, OUTSIDE_NOTE, marked, warning_notes
from ewfit.report.typesetting.cells import Content, Label, Marked, Number, WithError
from ewfit.report.typesetting.table import Section, Table
from ewfit.stats.evidence import decisions

LN_Z, LN_B = Label("ln Z", r"\ln Z"), Label("ln B", r"\ln B")
TableRows = list[list[Content] | Section]
METHODS = {
    "annealing": "Annealing",
    "laplace": "Laplace",
    "prior_monte_carlo": "Prior Monte Carlo",
    "savage_dickey": "Savage-Dickey",
}


def estimate(found: decisions.Estimate, trusted: bool = True) -> Content:
    cell = WithError(found.value, found.error)
    return cell if trusted else Marked(cell)


def comparison_table(found: Comparison) -> Table:
    """Evidence, Bayes factor and posterior probability of each model."""
    first = found.models[0]
    rows: TableRows = []
    for model in found.models:
        trusted = model.converged and model.reliable
        favoured = model.label if model.ln_bayes_factor.value > 0 else first.label
        ln_b = estimate(model.ln_bayes_factor, trusted and first.converged and first.reliable)
        rows.append(
            [
                marked(model.label, OUTSIDE * bool(model.outside_range)),
                estimate(model.ln_evidence, trusted),
                None if model is first else ln_b,
                None if model is first else f"{model.jeffreys}, for {favoured}",
                Number(model.probability, ".4f" if model.probability > 1e-4 else ".1e"),
            ]
        )
    odds = " : ".join(f"{model.prior_odds:g}" for model in found.models)
    notes = [f"B is against {first.label}. The probabilities are for prior odds of {odds}."]
    notes += [
        f"Priors of {model.label}: {'; '.join(f'{k} = {v}' for k, v in model.priors.items())}."
        for model in found.models
        if model.priors
    ]
    if not all(model.converged and model.reliable for model in found.models):
        notes.append("* Not to be trusted.")
    notes += [OUTSIDE_NOTE] * any(model.outside_range for model in found.models)
    columns: list[Content] = ["Model", LN_Z, LN_B, "Jeffreys scale", "Probability"]
    return Table("comparison", "Model comparison", columns, rows, notes, warning_notes(found))


def significance_table(found: Comparison) -> Table:
    tested = [(model, model.significance) for model in found.models if model.significance]
    rows: TableRows = [
        [
            marked(model.label, "*" * (not model.converged)),
            Number(each.delta_chi2),
            each.dof,
            Number(each.p_value, "#.2g"),
            marked(Number(each.sigma, ".1f"), LIMITED * each.is_approximate),
        ]
        for model, each in tested
    ]
    sharing: dict[str, list[str]] = {}
    for model, each in tested:
        sharing.setdefault(each.assumption, []).append(model.label)
    notes = [f"{', '.join(labels)}: {text}." for text, labels in sharing.items()]
    notes += [f"{LIMITED} Not exact."] * any(each.is_approximate for _, each in tested)
    notes += ["* Not to be trusted."] * any(not model.converged for model, _ in tested)
    gain, sigma = Label("Delta chi2", r"\Delta\chi^2"), Label("sigma", r"\sigma")
    columns: list[Content] = ["Model", gain, "dof", "p", sigma]
    return Table("significance", "Against the SM", columns, rows, notes, warning_notes(found))


def decisions_table(found: Comparison) -> Table:
    labels = {model.file: model.label for model in found.models}
    decided = [(model.label, model.decision) for model in found.models if model.decision]
    rows: TableRows = [
        [
            Marked(label) if decision.is_marginal else label,
            labels[decision.map],
            labels[decision.minimum_cost],
            Number(decision.threshold),
        ]
        for label, decision in decided
    ]
    notes = [
        f"The minimum-cost test picks H1 if ln B is above the threshold, with C10 = "
        f"{found.cost_10:g} for a false H1 and C01 = {found.cost_01:g} for a false H0."
    ]
    if len(decided) > 1:
        notes.append(f"The most probable of all is {labels[found.most_probable]}.")
    if any(decision.is_marginal for _, decision in decided):
        notes.append(
            "* ln B is within two errors of a threshold; another seed may decide otherwise."
        )
    return Table(
        "decisions",
        f"Decisions against H0 = {found.models[0].label}",
        ["H1", "MAP test", "Minimum cost", "Threshold"],
        rows,
        notes,
        warning_notes(found),
    )


def criteria_table(found: Comparison) -> Table:
    def row(model: ComparedModel) -> list[Content]:
        pairs = (model.chi2_min, model.delta_chi2), (model.dic, model.delta_dic)
        cells: list[Content] = [model.label, model.dof]
        for value, change in (*pairs, (model.ic, model.delta_ic)):
            cells += [Number(value), None if model is found.models[0] else Number(change, "+.2f")]
        return cells

    columns: list[Content] = ["Model", "dof"]
    for name, tex in (("chi2", r"\chi^2"), ("DIC", r"\mathrm{DIC}"), ("IC", r"\mathrm{IC}")):
        columns += [Label(name, tex), Label(f"Delta {name}", rf"\Delta {tex}")]
    return Table(
        "criteria",
        "Best fits and information criteria",
        columns,
        list(map(row, found.models)),
        ["Smaller is better. DIC and IC are HEPfit's: -2 mean(ln L) plus 2 or 4 var(ln L)."],
        warning_notes(found),
    )


def priors_text(point: WidthPoint) -> str:
    """Parameters with the same prior are named together."""
    sharing: dict[str, list[str]] = {}
    for side, priors in (("", point.priors), (" (reference)", point.reference_priors)):
        for names, text in priors.items():
            sharing.setdefault(text + side + f" {LIMITED}" * (names in point.cut), []).append(names)
    return "; ".join(f"{', '.join(names)} = {text}" for text, names in sharing.items())


def width_table(found: Comparison) -> Table:
    points = [(model.label, point) for model in found.models for point in model.prior_width]
    rows: TableRows = [
        [label, Number(p.factor, "g"), estimate(p.ln_bayes_factor, p.reliable), priors_text(p)]
        for label, p in points
    ]
    notes = ["Priors that are not listed stay as in the fit."]
    if any(point.cut for _, point in points):
        notes.append(
            f"{LIMITED} Less wide than the factor says: it ends at the model's range or, for a "
            "mass, at the lowest of the fit."
        )
    if cut := dict.fromkeys(label for label, p in points if (p.allowed_share or 1) < 1):
        notes.append(f"{', '.join(cut)}: the priors are normalised over what the model allows.")
    if not all(point.reliable for _, point in points):
        notes.append("* The evidence rests on too few points to trust.")
    title = "ln B against the width of the new-physics priors"
    columns: list[Content] = ["Model", "Factor", LN_B, "Priors"]
    return Table("prior_width", title, columns, rows, notes, warning_notes(found))


def cross_checks_table(found: Comparison) -> Table:
    rows: TableRows = []
    for model in found.models:
        for method, check in model.cross_checks.items():
            is_ratio = method == "savage_dickey"
            stored = model.ln_bayes_factor if is_ratio else model.ln_evidence
            rows.append(
                [
                    model.label,
                    f"{METHODS[method]} {'ln B' if is_ratio else 'ln Z'}",
                    WithError(check.value, check.error)
                    if check.error > 0
                    else Number(check.value, ".3f"),
                    Number(check.value - stored.value, "+.3f"),
                    "yes" if check.reliable else "no",
                ]
            )
    notes = ["The difference is from the fit's own value, by bridge sampling."] + [
        f"{model.label}, {METHODS[method]}: {check.remark}."
        for model in found.models
        for method, check in model.cross_checks.items()
        if check.remark
    ]
    return Table(
        "cross_checks",
        "Cross-checks",
        ["Model", "Method", "Value", "Difference", "Reliable"],
        rows,
        notes,
        warning_notes(found),
    )


def comparison_tables(found: Comparison) -> list[Table]:
    """Those that have rows."""
    makers = [comparison_table, significance_table, decisions_table, criteria_table]
    makers += [width_table, cross_checks_table]
    return [table for make in makers if (table := make(found)).rows]
