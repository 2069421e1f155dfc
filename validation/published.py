"""The shipped configs of other groups' fits, beside those fits' results."""

import functools
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

import ewfit
from ewfit.analyses.indirect.result import IndirectEntry
from ewfit.fit.result import Result
from ewfit.inputs.config.editable import load_problem
from validation.common import ROOT, Comparison, Row, reference, with_error

FITS = reference("published_fits")
CORRELATION_TOLERANCE = 0.03
PULL_TOLERANCE = 0.1
SOURCES = {
    "published": "Published",
    "recalled": "Recalled, and not confirmed",
    "recomputed": "Recomputed, not published",
}


def rounding(number: str) -> float:
    """Half the last digit."""
    return 0.5 * 10.0 ** int(Decimal(number).as_tuple().exponent)


def estimate_row(label: str, found: Any, figure: str, entry: Mapping[str, Any]) -> Row:
    value, error = figure.split(" ± ")
    shift, sigma = found.mean - float(value), float(error)
    passed = abs(shift) <= entry["sigmas"] * sigma + rounding(value)
    if "errors" in entry:
        passed &= abs(found.sd - sigma) <= entry["errors"] * sigma + rounding(error)
    ours = with_error(found.mean, found.sd)
    return Row([label, ours, figure, entry["source"], f"{shift / sigma:+.2f}"], passed)


def profile_row(result: Result, name: str, figure: str, entry: Mapping[str, Any]) -> Row:
    """The best value and both ends of the interval must each lie within `sigmas`."""
    value, up, down = (float(number) for number in figure.replace("−", "-").split())
    found, sigma = ewfit.profile(result, name, without=[name]), (up - down) / 2
    ((low, high),) = found.interval68
    shifts = [found.best - value, high - (value + up), low - (value + down)]
    passed = max(map(abs, shifts)) <= entry["sigmas"] * sigma + rounding(figure.split()[0])
    ours = f"{found.best:.0f} +{high - found.best:.0f} −{found.best - low:.0f}"
    cells = [f"`{name}`, indirect profile", ours, figure, entry["source"]]
    return Row([*cells, f"{shifts[0] / sigma:+.2f}"], passed)


@functools.cache
def fit_of(config: str, *settings: str) -> Result:
    path = ROOT / "configs" / f"{config}.cfg"
    return ewfit.run(load_problem(path, ["sampler.seed=1", *settings]))


@functools.cache
def indirect_of(result: Result) -> dict[str, IndirectEntry]:
    return ewfit.indirect(result, blocks=True).indirect


def rows_of(result: Result, entry: Mapping[str, Any]) -> Iterator[Row]:
    summary, source = result.summary, entry["source"]
    variant = f", {entry['variant']}" if "variant" in entry else ""
    if not summary.converged:
        yield Row(["converged", "no", "yes", "", ""], passed=False)
    for name, figure in entry.get("posterior", {}).items():
        yield estimate_row(f"`{name}`{variant}", summary.quantities[name], figure, entry)
    for name, figure in entry.get("indirect", {}).items():
        yield estimate_row(f"`{name}`, indirect", indirect_of(result)[name], figure, entry)
    for name, figure in entry.get("pull", {}).items():
        found = indirect_of(result)[name].pull
        cells = [f"`{name}`, pull", f"{found:+.2f}", f"{figure:+.1f}", source, ""]
        yield Row(cells, abs(found - figure) <= PULL_TOLERANCE)
    for name, figure in entry.get("profile", {}).items():
        yield profile_row(result, name, figure, entry)
    for pair, figure in entry.get("correlation", {}).items():
        first, second = pair.split(", ")
        found = summary.correlation[first][second]
        cells = [f"correlation of {pair}", f"{found:.2f}", f"{figure:.2f}", source, ""]
        yield Row(cells, abs(found - figure) <= CORRELATION_TOLERANCE)
    if "chi2_min" in entry:
        figure, tolerance = entry["chi2_min"]
        label = f"χ²_min, {summary.dof} degrees of freedom{variant}"
        cells = [label, f"{summary.chi2_min:.2f}", f"{figure:.1f}", source, ""]
        yield Row(cells, abs(summary.chi2_min - figure) <= tolerance)


def provenance(entry: Mapping[str, Any]) -> str:
    allowed = [f"{entry['sigmas']} σ"] if "sigmas" in entry else []
    allowed += [f"{100 * entry['errors']:g} % on errors"] if "errors" in entry else []
    allowed += [f"{entry['chi2_min'][1]} in χ²"] if "chi2_min" in entry else []
    return f"- {SOURCES[entry['source']]}: {entry['origin']}. Allowed: {', '.join(allowed)}."


def compare_fit(config: str, *settings: str) -> Comparison:
    """`settings` edit the config, as --set does."""
    rows = [
        row
        for entry in FITS[config]
        for row in rows_of(fit_of(config, *settings, *entry.get("settings", [])), entry)
    ]
    fit_of.cache_clear()
    indirect_of.cache_clear()
    return Comparison(
        ["Quantity", "ewfit", "Reference", "Source", "Difference [σ]"],
        rows,
        "\n".join([f"### `{config}.cfg`", "", *map(provenance, FITS[config])]),
    )


def published() -> list[Comparison]:
    return [compare_fit(config) for config in FITS]
