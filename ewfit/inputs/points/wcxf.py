"""Reads Wilson coefficients from a WCxf file (arXiv:1712.05298), in YAML or JSON."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ewfit.errors import InputError, unknown_name, warn
from ewfit.inputs.parsing.numbers import parse_number
from ewfit.inputs.parsing.text import Node
from ewfit.inputs.parsing.yaml_file import read_yaml
from ewfit.physics.eft.running import HIGHEST
from ewfit.physics.eft.warsaw import NAMES

PER_TEV_SQUARED = 1e6  # in one GeV^-2
# In GeV: mW and mZ, however they are rounded. Such a file is at the electroweak scale already.
AT_MZ = (80.0, 92.0)
# Translating and running leave rounding errors, far below this share of the largest entry.
NOISE = 1e-8
MOST_NAMED = 5

# The operators of the Warsaw basis as WCxf names them, by their number of flavour indices.
WARSAW = {
    0: "G Gtilde W Wtilde phi phiBox phiD phiG phiB phiW phiWB phiGtilde phiBtilde phiWtilde "
    "phiWtildeB",
    2: "uphi dphi ephi eW eB uG uW uB dG dW dB phil1 phil3 phie phiq1 phiq3 phiu phid phiud "
    "llphiphi",
    4: "ll qq1 qq3 lq1 lq3 ee uu dd eu ed ud1 ud8 le lu ld qe qu1 qd1 qu8 qd8 ledq quqd1 quqd8 "
    "lequ1 lequ3 duql qque qqql duue",
}
INDICES = {operator: count for count, names in WARSAW.items() for operator in names.split()}


class Coefficients(NamedTuple):
    values: dict[str, float]
    """In TeV^-2."""
    scale: float | None
    """In GeV, if they are to be run down."""


def number(node: Node) -> float:
    return parse_number(node.text(), node.location)


def coefficient(name: str, node: Node) -> complex:
    """A number, or a mapping of its real and imaginary parts."""
    if not isinstance(node.content, dict):
        return number(node)
    parts = node.content
    if unknown := parts.keys() - {"Re", "Im"}:
        raise InputError(f"{name} may have Re and Im, but not {min(unknown)}", node.location)
    return complex(*(number(parts[part]) if part in parts else 0.0 for part in ("Re", "Im")))


def check_name(name: str, node: Node) -> None:
    """Refuse what is no WCxf name: to ignore it would drop what the user meant to give."""
    operator = name.partition("_")[0]
    if operator not in INDICES:
        raise unknown_name("operator", operator, INDICES, node.location)
    count = INDICES[operator]
    if not re.fullmatch(f"{operator}_[123]{{{count}}}" if count else operator, name):
        example = f"{operator}_{'1221' if count == 4 else '11'}" if count else operator
        message = f"in WCxf {operator} has {count or 'no'} flavour indices; write it like {example}"
        raise InputError(message, node.location)
    if name == "ll_2112":
        raise InputError("in WCxf ll_1221 stands for ll_2112 too; add it to that", node.location)


def largest_first(sizes: Mapping[str, float], floor: float) -> str:
    """The entries above `floor` with their sizes, and a count of the rest. Empty if none is."""
    large = [name for name, size in sizes.items() if abs(size) > floor]
    named = sorted(large, key=lambda name: -abs(sizes[name]))[:MOST_NAMED]
    rest = sum(size != 0 for size in sizes.values()) - len(named)
    listed = ", ".join(f"{name} = {sizes[name]:.3g}" for name in named)
    return listed and f"{listed} (in GeV^-2)" + (f", and {rest} no larger" if rest else "")


def running_scale(node: Node, name: str, no_running: bool) -> float | None:
    """The scale to run down from, or None for coefficients that are taken to be at mZ."""
    scale = number(node)
    if not scale > 0:
        raise InputError("scale must be a positive number of GeV", node.location)
    if AT_MZ[0] <= scale <= AT_MZ[1]:
        return None
    if no_running:
        warn(f"{name} is at {scale:g} GeV, and no running is applied: it is taken to be at mZ.")
        return None
    if not AT_MZ[1] < scale <= HIGHEST:
        raise InputError(
            f"the coefficients are at a scale of {scale:g} GeV, but the running covers mZ to "
            f"{HIGHEST:.0f} GeV; bring them into that range, with wilson for example, or add "
            "--no-running to take them to be at mZ",
            node.location,
        )
    return scale


def read_wcxf(path: Path | str, no_running: bool = False) -> Coefficients:
    """The coefficients that model ``smeft`` covers. It warns of what it drops."""
    file = Path(path).name
    document = read_yaml(Path(path))
    entries = document.mapping("a WCxf file")
    for key in ("eft", "basis", "scale", "values"):
        if key not in entries:
            message = f"{key!r} is missing; a WCxf file has eft, basis, scale and values"
            raise InputError(message, document.location)
    for key, known in (("eft", ["SMEFT"]), ("basis", ["Warsaw", "Warsaw up"])):
        if (found := entries[key].text()).lower() not in map(str.lower, known):
            raise InputError(
                f"{key} is {found!r}, but only {' or '.join(map(repr, known))} can be read; "
                "translate the file first, with the wilson package for example",
                entries[key].location,
            )
    scale = running_scale(entries["scale"], file, no_running)
    nodes = {} if entries["values"].is_blank else entries["values"].mapping("values")
    for name, node in nodes.items():
        check_name(name, node)
    values = {name: coefficient(name, node) for name, node in nodes.items()}

    if entries["basis"].text().lower() == "warsaw up":
        warn(
            f"{file} is in the basis 'Warsaw up', and is read as 'Warsaw': the two differ by a "
            "CKM rotation of the quark doublets, and model smeft has no CKM mixing."
        )
    covered = set(NAMES)
    floor = NOISE * max(map(abs, values.values()), default=0.0)
    dropped = {n: abs(z) if z.imag else z.real for n, z in values.items() if n not in covered}
    if listed := largest_first(dropped, floor):
        warn(f"{file}: model smeft does not cover, and so ignores, {listed}.")
    elif count := sum(size != 0 for size in dropped.values()):
        warn(f"{file}: {count} coefficients of the size of rounding errors are ignored.")
    if listed := largest_first({n: z.imag for n, z in values.items() if n in covered}, floor):
        warn(f"{file}: model smeft ignores the imaginary parts of {listed}.")
    kept = {name: z.real * PER_TEV_SQUARED for name, z in values.items() if name in covered}
    return Coefficients(kept, scale)
