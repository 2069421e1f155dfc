"""The table of `ewfit reach`."""

from dataclasses import dataclass

from ewfit.analyses.reach.result import ExcludedMass, Reach
from ewfit.physics.eft.fields import FIELDS
from ewfit.physics.eft.running import HIGHEST
from ewfit.physics.eft.validity import TOO_LIGHT
from ewfit.report.tables.marks import UNCONVERGED, UNCONVERGED_NOTE, marked, warning_notes
from ewfit.report.typesetting.cells import Cell, Content, Fields, Label
from ewfit.report.typesetting.table import Section, Table

BY_FLAVOUR, BEYOND = "†", "‡"


@dataclass(frozen=True)
class Mass(Cell):
    """Shown in TeV, as the caption says. A CSV has no caption, and gives it in GeV, as JSON."""

    in_GeV: float | None

    def text(self) -> str:
        if self.in_GeV is None:
            return "no bound"
        return format(self.in_GeV / 1000, "#.3g" if self.in_GeV < 99_950 else ".0f")

    def latex(self) -> str:
        return self.text()

    def fields(self) -> Fields:
        return {"[GeV]": "" if self.in_GeV is None else self.in_GeV}


def cell(found: ExcludedMass) -> Content:
    marks = BY_FLAVOUR * bool(found.left_out) + UNCONVERGED * (not found.converged)
    return marked(Mass(found.mass), marks + BEYOND * (found.mass == HIGHEST))


def reach_table(found: Reach) -> Table:
    """In TeV, with a column for each config."""
    rows: list[list[Content] | Section] = []
    for (name, generation), masses in found.by_field().items():
        field = FIELDS[name]
        if (section := Section(f"{field.spin.capitalize()}s")) not in rows:
            rows.append(section)
        partner = field.couples_to + str(generation or "")
        rows.append([Label(name, field.tex), field.representation, partner, *map(cell, masses)])
    schemes = " or ".join(dict.fromkeys(found.schemes.values()))
    notes = [
        "The largest mass at which chi2 exceeds the Standard Model's by 3.84. A digit after a "
        "fermion is its generation.",
        "Matched at tree level at that mass and run down to mZ; W and Z observables at one loop; "
        f"inputs G_F, mZ and {schemes}. Without one-loop matching, the mass of a field that acts "
        "only through loops is good to about 20 %.",
    ]
    if any(each.mass is None for each in found.reach):
        notes.append(f"No bound: no heavier field is excluded, and {TOO_LIGHT}.")
    if any(each.left_out for each in found.reach):
        notes.append(
            f"{BY_FLAVOUR} The field tells e, mu and tau apart, so the data that take them to be "
            "alike are left out. data.assume_universality = yes keeps them."
        )
    if any(each.mass == HIGHEST for each in found.reach):
        notes.append(f"{BEYOND} The running ends here; heavier fields are excluded too.")
    return Table(
        "reach",
        f"Excluded masses in TeV, at 95 % and for a coupling of {found.coupling:g}",
        ["Field", "Representation", "Couples to", *found.titles],
        rows,
        notes + [UNCONVERGED_NOTE] * (not found.converged),
        warning_notes(found),
    )
