"""Neutral-current amplitudes at tree level, and their shifts as linear forms in what models give.

L = A (abar gamma^mu a)(bbar gamma_mu b), for chiral fermions a and b. The slopes are taken at fixed
inputs, over whose errors they move by 1e-4 of themselves. So all of this is a table.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from ewfit.physics.effects.context import VEV
from ewfit.physics.off_peak.contact_terms import (
    WARSAW_CHARGED,
    WARSAW_NEUTRAL,
    ContactTerms,
    contact_record,
)

ALPHA, MZ = 1 / 128.95, 91.188
V2 = VEV**2
S2 = (1 - math.sqrt(1 - 4 * math.pi * ALPHA * V2 / MZ**2)) / 2
C2 = 1 - S2
GZ2 = 4 * MZ**2 / V2
PER_TEV2 = 1e-6


class LinearForm(dict[str, float]):
    """A linear form: a coefficient for each name."""

    def __add__(self, other: Mapping[str, float]) -> "LinearForm":
        return LinearForm(self | {name: self.get(name, 0.0) + x for name, x in other.items()})

    def __rmul__(self, factor: float) -> "LinearForm":
        return LinearForm({name: factor * x for name, x in self.items()})

    def __sub__(self, other: "LinearForm") -> "LinearForm":
        return self + -1 * other


def term(name: str) -> LinearForm:
    return LinearForm({name: 1.0})


def shift(field: str) -> LinearForm:
    return term(f"shifts.{field}")


class Chiral(NamedTuple):
    """A fermion of one chirality, L or R."""

    fermion: str
    hand: str

    @property
    def Q(self) -> float:
        charges = {"nu_mu": 0.0, "e": -1.0, "mu": -1.0, "tau": -1.0, "u": 2 / 3, "c": 2 / 3}
        return charges.get(self.fermion, -1 / 3)

    @property
    def T3(self) -> float:
        return 0.0 if self.hand == "R" else 0.5 if self.Q >= 0 else -0.5

    @property
    def g(self) -> float:
        return self.T3 - self.Q * S2


# As in `shifted`: the changes of the Z couplings' strength, and of the weak angle.
DRHO = ALPHA * shift("T") - shift("dG")
DS2 = 1 / (C2 - S2) * (ALPHA / 4 * shift("S") - S2 * C2 * DRHO)


def coupling_shift(f: Chiral) -> LinearForm:
    return f.g / 2 * DRHO - f.Q * DS2 + shift(f"D{f.hand}_{f.fermion}")


def given_term(field: str, sqrt_s: float) -> LinearForm:
    return term(contact_record(sqrt_s).names[ContactTerms._fields.index(field)])


def warsaw(coefficients: Mapping[str, float]) -> LinearForm:
    """In GeV^-2."""
    return LinearForm({f"warsaw.{name}": PER_TEV2 * x for name, x in coefficients.items()})


def contact_term(a: Chiral, b: Chiral, sqrt_s: float) -> LinearForm:
    """Between an electron or a muon neutrino `a`, and `b`. W and Y follow hep-ph/0405040."""
    field = f"{'nu' if a.fermion == 'nu_mu' else a.hand}{b.hand}_{b.fermion}"
    hypercharges = (a.Q - a.T3) * (b.Q - b.T3)
    universal = a.T3 * b.T3 * term("universal.W") + S2 / C2 * hypercharges * term("universal.Y")
    return given_term(field, sqrt_s) + warsaw(WARSAW_NEUTRAL[field]) - 4 / V2 * universal


def charged_contact_term(field: str) -> LinearForm:
    """W's term cancels what it adds to the two vertices."""
    return given_term(field, 0.0) + V2 * warsaw(WARSAW_CHARGED[field]) + term("universal.W")


def z_propagator(sqrt_s: float) -> float:
    return GZ2 / (sqrt_s**2 - MZ**2)


def amplitude(a: Chiral, b: Chiral, sqrt_s: float) -> float:
    return 4 * math.pi * ALPHA * a.Q * b.Q / sqrt_s**2 + a.g * b.g * z_propagator(sqrt_s)


def amplitude_shift(a: Chiral, b: Chiral, sqrt_s: float = 0.0) -> LinearForm:
    couplings = a.g * coupling_shift(b) + b.g * coupling_shift(a)
    return z_propagator(sqrt_s) * couplings + contact_term(a, b, sqrt_s)
