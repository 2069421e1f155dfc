"""A neutral vector boson that mixes with the Z, at tree level and second order in the mixings.

It couples as L = -z_f Z'_mu fbar gamma^mu f, alike to all generations, and mixes with hypercharge
through L = (k/2) B_munu Z'^munu. For the conventions see Erler, Langacker, Munir and Rojas,
arXiv:0906.2435, and Hook, Izaguirre and Wacker, arXiv:1006.0973.
"""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ewfit.compiled.formula import formula, sqrt
from ewfit.physics.effects.context import CONTEXT, Context
from ewfit.physics.effects.gaps import Gap
from ewfit.physics.effects.shifts import Shifts
from ewfit.physics.off_peak.contact_terms import CONTACT_ENERGIES, ContactTerms, contact_record
from ewfit.physics.quantity import Parameter, Quantity
from ewfit.physics.sector import FormulaSector, Outside, Record, Sector, Setting, TableSector

LARGEST_MIXING = 0.05
GAPS = (
    Gap("M", -math.inf, 10.0, "so light a boson is no contact term in low-energy experiments"),
    Gap("M", 83.7, 98.7, "within three widths of the Z, the mixing cannot be expanded"),
    Gap("M", 100.0, 300.0, "its resonance is in or near the range of LEP 2", lep2=True),
)
NO_W_PAIRS = {"sigma_WW_*GeV": "the boson's exchange in W-pair production is not computed"}
MIXING_ANGLE = Quantity(
    "theta",
    r"\theta",
    description="Whole mixing angle of the Z with the new boson",
    reference="arXiv:0906.2435; arXiv:1006.0973",
)


def boson_mass(tex: str, default: float) -> Parameter:
    description = "Mass of the new boson"
    return Parameter(
        "M", tex, "GeV", description, default=default, low=1e-6, high=1e6, has_sm_value=False
    )


class Charges(NamedTuple):
    """A number for each chiral fermion."""

    nu: float
    eL: float
    eR: float
    uL: float
    uR: float
    dL: float
    dR: float


HYPERCHARGES = Charges(-1 / 2, -1 / 2, -1.0, 1 / 6, 2 / 3, 1 / 6, -1 / 3)
ISOSPINS = Charges(1 / 2, -1 / 2, 0.0, 1 / 2, 0.0, -1 / 2, 0.0)


class Mixings(NamedTuple):
    M: float
    theta_m: float
    k: float


@formula
def mixing_angle(boson: Mixings, sm: Context) -> float:
    """The light state is Z cos theta + Z' sin theta. At M = mZ, in a gap, it is only not NaN."""
    distance = boson.M**2 - sm.mZ**2
    return boson.theta_m + boson.k * sqrt(sm.s2) * sm.mZ**2 / (distance if distance else 1.0)


@formula
def couplings_of(
    z: float, y: float, T3: float, k: float, theta: float, sm: Context
) -> tuple[float, float]:
    """One fermion's vertex term of the Z, and its coupling to the new mass state."""
    gZ, g = 2 * sm.mZ / sm.v, T3 - (T3 + y) * sm.s2
    z += k * gZ * sqrt(sm.s2) * y
    return theta * z / gZ - theta**2 * g / 2, z - theta * gZ * g


@formula
def all_couplings(
    boson: Mixings, z: Charges, theta: float, sm: Context
) -> tuple[tuple[float, float], ...]:
    y, T3, k = HYPERCHARGES, ISOSPINS, boson.k
    return (
        couplings_of(z.nu, y.nu, T3.nu, k, theta, sm),
        couplings_of(z.eL, y.eL, T3.eL, k, theta, sm),
        couplings_of(z.eR, y.eR, T3.eR, k, theta, sm),
        couplings_of(z.uL, y.uL, T3.uL, k, theta, sm),
        couplings_of(z.uR, y.uR, T3.uR, k, theta, sm),
        couplings_of(z.dL, y.dL, T3.dL, k, theta, sm),
        couplings_of(z.dR, y.dR, T3.dR, k, theta, sm),
    )


class Effects(NamedTuple):
    """T, the vertex terms of the Z, and the couplings of the new mass state."""

    T: float
    D_nu: float
    D_eL: float
    D_eR: float
    D_uL: float
    D_uR: float
    D_dL: float
    D_dR: float
    h_nu: float
    h_eL: float
    h_eR: float
    h_uL: float
    h_uR: float
    h_dL: float
    h_dR: float


@formula
def boson_effects(boson: Mixings, z: Charges, theta: float, sm: Context) -> Effects:
    nu, eL, eR, uL, uR, dL, dR = all_couplings(boson, z, theta, sm)
    T = theta**2 * ((boson.M / sm.mZ) ** 2 - 1) / sm.alpha
    # fmt: off
    return Effects(
        T, nu[0], eL[0], eR[0], uL[0], uR[0], dL[0], dR[0],
        nu[1], eL[1], eR[1], uL[1], uR[1], dL[1], dR[1],
    )
    # fmt: on


@formula
def exchange(h: Charges, coupling: float, M: float, q2: float) -> Charges:
    """The terms of each fermion with one that has this coupling. The pole lies in a gap."""
    distance = q2 - M**2
    x = coupling / (distance if distance else 1.0)
    return Charges(x * h.nu, x * h.eL, x * h.eR, x * h.uL, x * h.uR, x * h.dL, x * h.dR)


KINDS = {"nu": "nu", "e": "e", "mu": "e", "tau": "e", "u": "u", "c": "u"}


def chiral(fermion: str, hand: str) -> str:
    """The field of `Charges` for a fermion of any generation."""
    return "nu" if fermion.startswith("nu") else KINDS.get(fermion, "d") + hand


def contact_sectors(prefix: str, sqrt_s: float) -> Iterator[Sector]:
    here, number = f"{prefix}{sqrt_s:g}GeV.", Record.number
    yield TableSector.of({}, {f"{here}q2": sqrt_s**2})
    for first in ("nu", "eL", "eR"):
        arguments = (number(f"{prefix}h_{first}"), number("M"), number(f"{here}q2"))
        couplings = Record.of(Charges, f"{prefix}h_")
        yield FormulaSector(
            exchange, (couplings, *arguments), Record.of(Charges, f"{here}{first}.")
        )
    sources = {}
    for field, name in zip(ContactTerms._fields, contact_record(sqrt_s, prefix).names, strict=True):
        hands, fermion = field.split("_", 1)
        if hands != "CC":
            first = "nu" if hands.startswith("nu") else f"e{hands[0]}"
            sources[name] = f"{here}{first}.{chiral(fermion, hands[-1])}"
    yield TableSector.passing(sources)


def too_much_mixing(_name: str, theta: float) -> str:
    return (
        f"the new boson mixes with the Z by theta = {theta:.3g}, but the formulas hold only up to "
        f"{LARGEST_MIXING}; choose a smaller mixing, or a mass further from mZ"
    )


def boson_sectors(setting: Setting, mixings: Mapping[str, Mapping[str, float]]) -> Iterator[Sector]:
    """`mixings` has theta_m and k as linear forms. The scenario gives the `Charges`, as ``z_``."""
    prefix = setting.prefix
    yield TableSector.of({prefix + name: form for name, form in mixings.items()})
    boson = Record(Mixings, ("M", f"{prefix}theta_m", f"{prefix}k"))
    yield FormulaSector(
        mixing_angle,
        (boson, CONTEXT),
        Record.number("theta"),
        observables=[MIXING_ANGLE],
        domain={"theta": (-LARGEST_MIXING, LARGEST_MIXING)},
        outside=Outside.NO_LIKELIHOOD,
        refusal=too_much_mixing,
    )
    arguments = (boson, Record.of(Charges, f"{prefix}z_"), Record.number("theta"), CONTEXT)
    yield FormulaSector(boson_effects, arguments, Record.of(Effects, f"{prefix}boson."))
    sources = {f"{prefix}h_{each}": f"{prefix}boson.h_{each}" for each in Charges._fields}
    for field, name in zip(Shifts._fields, setting.shifts.names, strict=True):
        if field == "T":
            sources[name] = f"{prefix}boson.T"
        elif field.startswith(("DL_", "DR_")):
            sources[name] = f"{prefix}boson.D_{chiral(field[3:], field[1])}"
    yield TableSector.passing(sources)
    for sqrt_s in CONTACT_ENERGIES:
        yield from contact_sectors(prefix, sqrt_s)
