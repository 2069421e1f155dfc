"""A model's own S, T, U, vertex shifts and direct shifts, as quantities of its fit."""

from collections.abc import Iterator

from ewfit.physics.effects.direct_shifts import MOVED, DirectShifts
from ewfit.physics.effects.shifts import Shifts
from ewfit.physics.quantity import Quantity
from ewfit.physics.standard_model.catalogue import LEPTONS, published_quantities

OBLIQUE_NAMES = ("S", "T", "U")


def fermion_tex(name: str) -> str:
    if name.startswith("nu_"):
        return rf"\nu_{LEPTONS[name[3:]][0]}"
    return LEPTONS[name][0] if name in LEPTONS else name


def shift_quantities() -> Iterator[Quantity]:
    for name in OBLIQUE_NAMES:
        yield Quantity(name, name, "", f"the oblique parameter {name} that the model gives")
    yield Quantity("dG", r"\delta_G", "", "relative shift of the muon-decay amplitude")
    for name in Shifts._fields:
        kind, _, fermion = name.partition("_")
        if kind in ("DL", "DR", "dgL", "dgR"):
            order = "in full" if kind.startswith("dg") else "to first order"
            delta = r"\delta" if kind.startswith("dg") else r"\Delta"
            tex = rf"{delta} g_{kind[-1]}^{{{fermion_tex(fermion)}}}"
            yield Quantity(name, tex, "", f"added to g{kind[-1]} of Z to {fermion}, {order}")
        elif kind == "DW":
            tex = rf"\Delta g_W^{{{fermion_tex(fermion)}}}"
            yield Quantity(name, tex, "", f"relative vertex term of W to {fermion}")


def direct_quantities() -> Iterator[Quantity]:
    known = {each.name: each for each in published_quantities()}
    for name in DirectShifts._fields:
        tex, description = rf"\delta {known[name].tex}", f"Moves {', '.join(MOVED[name])}"
        yield Quantity(f"shift_{name}", tex, known[name].unit, description)


SHIFT_QUANTITIES = {each.name: each for each in shift_quantities()}
DIRECT_QUANTITIES = {each.name: each for each in direct_quantities()}
