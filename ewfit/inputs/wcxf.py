"""Reads Wilson coefficients from a WCxf file (arXiv:1712.05298), in YAML or JSON."""

from pathlib import Path

from ewfit.errors import InputError, warn
from ewfit.inputs.parsing.numbers import parse_number
from ewfit.inputs.parsing.text import Node
from ewfit.inputs.parsing.yaml_file import read_yaml
from ewfit.physics.scenario import shipped_scenario
from ewfit.physics.standard_model.parameters import INPUTS

PER_TEV_SQUARED = 1e6  # in one GeV^-2
# A scale within this factor of mZ counts as the electroweak scale.
NEAR = 3.0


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


def read_wcxf(path: Path | str) -> dict[str, float]:
    """The coefficients that model ``smeft`` covers, in TeV^-2. It warns of all that it drops."""
    document = read_yaml(Path(path))
    entries = document.mapping("a WCxf file")
    for key in ("eft", "basis", "scale", "values"):
        if key not in entries:
            message = f"{key!r} is missing; a WCxf file has eft, basis, scale and values"
            raise InputError(message, document.location)
    for key, wanted in (("eft", "SMEFT"), ("basis", "Warsaw")):
        if (found := entries[key].text()).lower() != wanted.lower():
            raise InputError(
                f"{key} is {found!r}, but only {wanted!r} can be read; translate the file first, "
                "with the wilson package for example",
                entries[key].location,
            )
    scale, mZ = number(entries["scale"]), INPUTS["mZ"].default
    if not scale > 0:
        raise InputError("scale must be a positive number of GeV", entries["scale"].location)
    nodes = {} if entries["values"].is_blank else entries["values"].mapping("values")
    values = {name: coefficient(name, node) for name, node in nodes.items()}

    if not mZ / NEAR < scale < mZ * NEAR:
        warn(
            f"{path} has its coefficients at a scale of {scale:g} GeV, and no running is applied: "
            "they are used as if given at mZ. Run them down first, with wilson for example."
        )
    smeft = shipped_scenario("smeft")
    # The flavour-universal names are ewfit's own, and mean nothing in WCxf.
    covered = smeft.own_names - smeft.includes.keys()
    if dropped := [name for name in values if name not in covered]:
        warn(f"{path}: model smeft does not cover, and so ignores, {', '.join(dropped)}.")
    if imaginary := [name for name in values if name in covered and values[name].imag]:
        warn(f"{path}: the imaginary parts of {', '.join(imaginary)} are ignored.")
    return {name: z.real * PER_TEV_SQUARED for name, z in values.items() if name in covered}
