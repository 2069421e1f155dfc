"""Shifts that are added to the observables themselves, and what is defined from those."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ewfit.compiled.formula import formula, sqrt
from ewfit.physics.sector import FormulaSector, Record, Sector, TableSector
from ewfit.physics.standard_model.electroweak import Electroweak, asymmetry


class DirectShifts(NamedTuple):
    """What is added to each prediction, in GeV for masses and widths and in nb for sigma_had."""

    mW: float = 0.0
    Gamma_W: float = 0.0
    sin2_l: float = 0.0
    sin2_c: float = 0.0
    sin2_b: float = 0.0
    Gamma_Z: float = 0.0
    sigma_had: float = 0.0
    R_l: float = 0.0
    R_c: float = 0.0
    R_b: float = 0.0


def named(prefixes: str, flavours: str) -> tuple[str, ...]:
    return tuple(f"{prefix}_{each}" for prefix in prefixes.split() for each in flavours.split())


DIRECT = Record.of(DirectShifts, "direct.")
LEPTONS, QUARKS = "l e mu tau", "u c d s b"
# The observables to which a shift is added, if not just to the one that it names.
ADDED_TO = {
    "sin2_l": dict.fromkeys(named("sin2", LEPTONS), 1.0),
    "R_l": dict.fromkeys((*named("R", LEPTONS), "R_l_averaged"), 1.0),
    "R_c": {"R_c": 1.0, "R_uc": 0.5},
}
PARTIAL = (
    *named("Gamma", f"had inv {LEPTONS} nu {QUARKS}"),
    *named("gV gA", f"{LEPTONS} nu {QUARKS}"),
)
# Every observable that a shift moves.
MOVED = {
    "mW": ("mW",),
    "Gamma_W": ("Gamma_W",),
    "sin2_l": (
        *named("sin2 A", LEPTONS),
        *named("AFB", f"{LEPTONS} {QUARKS}"),
        *named("gV gA", LEPTONS),
        "sin2_msbar",
    ),
    "sin2_c": named("sin2 A AFB gV gA", "c"),
    "sin2_b": named("sin2 A AFB gV gA", "b"),
    "Gamma_Z": ("Gamma_Z", *PARTIAL),
    "sigma_had": ("sigma_had", *PARTIAL),
    "R_l": (*ADDED_TO["R_l"], *PARTIAL),
    "R_c": ("R_c", "R_uc", *named("Gamma gV gA", "c")),
    "R_b": ("R_b", *named("Gamma gV gA", "b")),
}


class AsymmetryChanges(NamedTuple):
    A_l: float
    A_e: float
    A_mu: float
    A_tau: float
    A_c: float
    A_b: float
    AFB_l: float
    AFB_e: float
    AFB_mu: float
    AFB_tau: float
    AFB_u: float
    AFB_d: float
    AFB_s: float
    AFB_c: float
    AFB_b: float


class WidthChanges(NamedTuple):
    Gamma_had: float
    Gamma_inv: float
    Gamma_nu: float
    Gamma_l: float
    Gamma_e: float
    Gamma_mu: float
    Gamma_tau: float
    Gamma_u: float
    Gamma_d: float
    Gamma_s: float
    Gamma_c: float
    Gamma_b: float


@formula
def asymmetry_change(sin2: float, shift: float, charge: float) -> float:
    return asymmetry(sin2 + shift, charge) - asymmetry(sin2, charge)


@formula
def asymmetry_changes(
    o: Electroweak, lepton: float, charm: float, bottom: float
) -> AsymmetryChanges:
    """For these shifts of the angles, in full, with AFB_f = 3/4 A_e A_f."""
    e, mu = asymmetry_change(o.sin2_e, lepton, -1.0), asymmetry_change(o.sin2_mu, lepton, -1.0)
    tau = asymmetry_change(o.sin2_tau, lepton, -1.0)
    c, b = asymmetry_change(o.sin2_c, charm, 2 / 3), asymmetry_change(o.sin2_b, bottom, -1 / 3)
    beam, change = 0.75 * (o.A_e + e), 0.75 * e
    # fmt: off
    return AsymmetryChanges(
        e, e, mu, tau, c, b,
        beam * e + change * o.A_e, beam * e + change * o.A_e,
        beam * mu + change * o.A_mu, beam * tau + change * o.A_tau,
        change * o.A_u, change * o.A_d, change * o.A_s,
        beam * c + change * o.A_c, beam * b + change * o.A_b,
    )
    # fmt: on


@formula
def width_changes(
    o: Electroweak, Gamma_Z: float, sigma_had: float, R_l: float, R_c: float, R_b: float
) -> WidthChanges:
    """The partial widths, as the shifted line shape defines them.

    sigma_had goes as Gamma_e Gamma_had / Gamma_Z^2, and the invisible width is what remains.
    """
    total, peak, ratio = 1 + Gamma_Z / o.Gamma_Z, 1 + sigma_had / o.sigma_had, 1 + R_l / o.R_e
    lepton, had = total * sqrt(peak / ratio) - 1, total * sqrt(peak * ratio) - 1
    invisible = Gamma_Z - had * o.Gamma_had - lepton * (o.Gamma_e + o.Gamma_mu + o.Gamma_tau)
    hadrons = (1 + had) * o.Gamma_had
    # fmt: off
    return WidthChanges(
        had * o.Gamma_had, invisible, invisible * o.Gamma_nu / o.Gamma_inv,
        lepton * o.Gamma_l, lepton * o.Gamma_e, lepton * o.Gamma_mu, lepton * o.Gamma_tau,
        had * o.Gamma_u, had * o.Gamma_d, had * o.Gamma_s,
        had * o.Gamma_c + hadrons * R_c, had * o.Gamma_b + hadrons * R_b,
    )
    # fmt: on


def direct_sectors(own: Sequence[Record], before: Record, after: Record) -> Iterator[Sector]:
    """From the observables `before`, and each scenario's `own` direct shifts, those `after`."""
    yield TableSector.of(
        {name: {each.names[k]: 1.0 for each in own} for k, name in enumerate(DIRECT.names)}
    )
    terms = {
        field: {name: 1.0} for field, name in zip(Electroweak._fields, before.names, strict=True)
    }
    for field, name in zip(DirectShifts._fields, DIRECT.names, strict=True):
        for observable, share in ADDED_TO.get(field, {field: 1.0}).items():
            terms[observable][name] = share
    for function, kind, fields in (
        (asymmetry_changes, AsymmetryChanges, ("sin2_l", "sin2_c", "sin2_b")),
        (width_changes, WidthChanges, ("Gamma_Z", "sigma_had", "R_l", "R_c", "R_b")),
    ):
        changes = Record.of(kind, "direct.change.")
        yield FormulaSector(function, (before, *map(Record.number, DIRECT.named(fields))), changes)
        for field, name in zip(kind._fields, changes.names, strict=True):
            terms[field][name] = 1.0
    yield TableSector.of(dict(zip(after.names, terms.values(), strict=True)))
