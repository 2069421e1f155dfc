"""The real, flavour-diagonal coefficients of the Warsaw basis (arXiv:1008.4884).

Names and normalisation are those of WCxf (arXiv:1712.05298), which lists each operator once.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.physics.quantity import Parameter

UNIT = "TeV^-2"
# WCxf coefficients, each with its factor.
Combination = Mapping[str, float]

# The flavour indices that an operator has.
ONE_CURRENT, HEAVY, THIRD, ALL_THIRD = ("11", "22", "33"), ("22", "33"), ("33",), ("3333",)
TWO_CURRENTS = tuple(first + second for first in ONE_CURRENT for second in ONE_CURRENT)
STRAIGHT = ("1111", "1122", "1133", "2222", "2233", "3333")
LIKE_CURRENTS = tuple(sorted([*STRAIGHT, "1221", "1331", "2332"]))


class Operator(NamedTuple):
    name: str
    structure: str
    flavours: tuple[str, ...] = ()

    @property
    def coefficients(self) -> list[str]:
        return [f"{self.name}_{indices}" for indices in self.flavours] or [self.name]


def four_fermion(name: str) -> Operator:
    """Two vector currents. A last 3 or 8 puts a generator into both."""
    first, second, generator = name[0], name[1], {"3": " tau", "8": " T"}.get(name[-1], "")
    structure = "".join(f"({f}bar{generator} gamma {f})" for f in (first, second))
    like = STRAIGHT if name == "ee" else LIKE_CURRENTS  # Fierz makes the crossed ee the straight
    return Operator(name, structure, like if first == second else TWO_CURRENTS)


OPERATORS = {
    each.name: each
    for each in [
        Operator("phiWB", "(phi+ tau phi) W B"),
        Operator("phiD", "|phi+ D phi|^2"),
        four_fermion("ll"),
        Operator("phil1", "(phi+ iD phi)(lbar gamma l)", ONE_CURRENT),
        Operator("phil3", "(phi+ iD tau phi)(lbar tau gamma l)", ONE_CURRENT),
        Operator("phie", "(phi+ iD phi)(ebar gamma e)", ONE_CURRENT),
        Operator("phiq1", "(phi+ iD phi)(qbar gamma q)", ONE_CURRENT),
        Operator("phiq3", "(phi+ iD tau phi)(qbar tau gamma q)", ONE_CURRENT),
        Operator("phiu", "(phi+ iD phi)(ubar gamma u)", ONE_CURRENT),
        Operator("phid", "(phi+ iD phi)(dbar gamma d)", ONE_CURRENT),
        Operator("phiBox", "(phi+ phi) Box (phi+ phi)"),
        Operator("phiG", "(phi+ phi) G G"),
        Operator("phiW", "(phi+ phi) W W"),
        Operator("phiB", "(phi+ phi) B B"),
        Operator("uphi", "(phi+ phi)(qbar u phi~)", HEAVY),
        Operator("dphi", "(phi+ phi)(qbar d phi)", HEAVY),
        Operator("ephi", "(phi+ phi)(lbar e phi)", HEAVY),
        Operator("uG", "(qbar sigma T u) phi~ G", THIRD),
        Operator("G", "f G G G"),
        Operator("W", "eps W W W"),
        Operator("phi", "(phi+ phi)^3"),
        Operator("uW", "(qbar sigma u) tau phi~ W", THIRD),
        Operator("uB", "(qbar sigma u) phi~ B", THIRD),
        Operator("dG", "(qbar sigma T d) phi G", THIRD),
        Operator("dW", "(qbar sigma d) tau phi W", THIRD),
        Operator("dB", "(qbar sigma d) phi B", THIRD),
        Operator("eW", "(lbar sigma e) tau phi W", THIRD),
        Operator("eB", "(lbar sigma e) phi B", THIRD),
        Operator("phiud", "(phi~+ iD phi)(ubar gamma d)", THIRD),
        *map(four_fermion, ["ee", "le", "lq1", "lq3", "eu", "ed", "lu", "ld", "qe", "qq1", "qq3"]),
        *map(four_fermion, ["uu", "dd", "ud1", "ud8", "qu1", "qu8", "qd1", "qd8"]),
        Operator("ledq", "(lbar e)(dbar q)", ALL_THIRD),
        Operator("lequ1", "(lbar e) eps (qbar u)", ALL_THIRD),
        Operator("lequ3", "(lbar sigma e) eps (qbar sigma u)", ALL_THIRD),
        Operator("quqd1", "(qbar u) eps (qbar d)", ALL_THIRD),
        Operator("quqd8", "(qbar T u) eps (qbar T d)", ALL_THIRD),
    ]
}
NAMES = tuple(name for each in OPERATORS.values() for name in each.coefficients)
INDEX = {name: k for k, name in enumerate(NAMES)}


def coefficient(name: str, remark: str = "") -> Parameter:
    """The parameter of a name like ``lq3_1133`` or ``qq1_LH_x``, with its label."""
    operator, *suffixes = name.split("_")
    stem = operator.rstrip("138")
    lower = stem.replace("phi", r"\varphi ").replace("Box", r"\mathrm{Box}").replace(" \\", "\\")
    lower = ",".join([lower.strip(), *(each for each in suffixes if each != "x")])
    upper = f"({operator[-1]})" * (stem != operator) + r"\times" * ("x" in suffixes)
    remark = remark or (f"flavour indices {suffixes[0]}" if suffixes else "")
    description = ", ".join(filter(None, [OPERATORS[operator].structure, remark]))
    return Parameter(name, f"C_{{{lower}}}" + f"^{{{upper}}}" * bool(upper), UNIT, description)


def as_vector(combination: Combination) -> Floats:
    """In the order of `NAMES`."""
    vector = np.zeros(len(NAMES))
    vector[[INDEX[name] for name in combination]] = list(combination.values())
    return vector
