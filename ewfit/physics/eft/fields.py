"""Heavy fields, and the coefficients that each leaves at its mass, at tree level.

The matching is that of de Blas, Criado, Perez-Victoria and Santiago, arXiv:1711.10391, whose names
the fields have. Each has one real coupling g, and coefficients are in units of g^2/M^2.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ewfit.arrays import Floats
from ewfit.physics.eft.running import SCALES, couplings, evolutions, spline_fit
from ewfit.physics.eft.warsaw import INDEX, NAMES, OPERATORS, Combination

REFERENCE = "de Blas, Criado, Perez-Victoria, Santiago, arXiv:1711.10391"
SCALAR, FERMION, VECTOR = "scalar", "fermion", "vector"


class Field(NamedTuple):
    """In `matching`, ii is the generation that it couples to, and fphi is every Yukawa operator.

    A Yukawa operator's factor multiplies that fermion's Yukawa coupling, and phi's the quartic.
    """

    name: str
    tex: str
    spin: str
    representation: str
    couples_to: str
    matching: Combination

    @property
    def has_generations(self) -> bool:
        return any(name.endswith("_ii") for name in self.matching)


def singlet_vector() -> Iterator[tuple[str, float]]:
    """-J^2/2, for a current with the Higgs doublet and every fermion alike."""
    yield from {"phiD": -2, "phiBox": -1 / 2}.items()
    for operator in ("phil1", "phiq1", "phie", "phiu", "phid", *SINGLET_PRODUCTS):
        for name in OPERATORS[operator].coefficients:
            indices = name.partition("_")[2]
            if indices[0] == indices[1]:
                yield name, -1 / 2 if operator[0] == operator[1] and len({*indices}) == 1 else -1


def triplet_vector() -> Iterator[tuple[str, float]]:
    """The same for the current of weak isospin. Fierz turns two lepton triplets into singlets."""
    yield from {"phiBox": -3 / 8, "phi": -1, "fphi": -1 / 4}.items()
    for operator in ("phil3", "phiq3", "lq3"):
        yield from ((name, -1 / 4) for name in OPERATORS[operator].coefficients)
    for i in "123":
        yield from {f"ll_{i * 4}": -1 / 8, f"qq3_{i * 4}": -1 / 8}.items()
    for i, j in ("12", "13", "23"):
        straight, crossed = i + i + j + j, i + j + j + i
        yield from {f"qq3_{straight}": -1 / 4, f"ll_{straight}": 1 / 4}.items()
        yield f"ll_{crossed}", -1 / 2


# fmt: off
SINGLET_PRODUCTS = (
    "ll", "qq1", "ee", "uu", "dd", "lq1", "eu", "ed", "ud1", "le", "lu", "ld", "qe", "qu1", "qd1",
)
HIGGS, ALL = "the Higgs doublet", "the Higgs doublet and all generations alike"
FIELDS = {name: Field(name, *rest) for name, *rest in [  # type: ignore[arg-type]
    ("S", r"\mathcal{S}", SCALAR, "(1,1,0)", HIGGS, {"phiBox": -1 / 2}),
    ("Xi", r"\Xi", SCALAR, "(1,3,0)", HIGGS, {"phiD": -2, "phiBox": 1 / 2, "fphi": 1}),
    ("Xi1", r"\Xi_1", SCALAR, "(1,3,1)", HIGGS, {"phiD": 4, "phiBox": 2, "fphi": 2}),
    ("S2", r"\mathcal{S}_2", SCALAR, "(1,1,2)", "e2 e3", {"ee_2233": 2}),
    ("varphi", r"\varphi", SCALAR, "(1,2,1/2)", "q3 u3", {"qu1_3333": -1 / 6, "qu8_3333": -1}),
    ("omega1_ql", r"\omega_1^{q\ell}", SCALAR, "(3,1,-1/3)", "q3 l3",
        {"lq1_3333": 1 / 4, "lq3_3333": -1 / 4}),
    ("omega1_qq", r"\omega_1^{qq}", SCALAR, "(3,1,-1/3)", "q3 q3",
        {"qq1_3333": 1 / 2, "qq3_3333": -1 / 2}),
    ("Pi7", r"\Pi_7", SCALAR, "(3,2,7/6)", "l3 u3", {"lu_3333": -1 / 2}),
    ("zeta", r"\zeta", SCALAR, "(3,3,-1/3)", "q3 l3", {"lq1_3333": 3 / 4, "lq3_3333": 1 / 4}),
    ("Omega4", r"\Omega_4", SCALAR, "(6,1,4/3)", "u3 u3", {"uu_3333": 1 / 2}),
    ("Upsilon", r"\Upsilon", SCALAR, "(6,3,1/3)", "q3 q3", {"qq1_3333": 3 / 4, "qq3_3333": 1 / 4}),
    ("Phi", r"\Phi", SCALAR, "(8,2,1/2)", "q3 u3", {"qu1_3333": -2 / 9, "qu8_3333": 1 / 6}),
    ("N", "N", FERMION, "(1,1,0)", "l", {"phil1_ii": 1 / 4, "phil3_ii": -1 / 4}),
    ("E", "E", FERMION, "(1,1,-1)", "l",
        {"phil1_ii": -1 / 4, "phil3_ii": -1 / 4, "ephi_ii": 1 / 2}),
    ("Delta1", r"\Delta_1", FERMION, "(1,2,-1/2)", "e", {"phie_ii": 1 / 2, "ephi_ii": 1 / 2}),
    ("Delta3", r"\Delta_3", FERMION, "(1,2,-3/2)", "e", {"phie_ii": -1 / 2, "ephi_ii": 1 / 2}),
    ("Sigma", r"\Sigma", FERMION, "(1,3,0)", "l",
        {"phil1_ii": 3 / 16, "phil3_ii": 1 / 16, "ephi_ii": 1 / 4}),
    ("Sigma1", r"\Sigma_1", FERMION, "(1,3,-1)", "l",
        {"phil1_ii": -3 / 16, "phil3_ii": 1 / 16, "ephi_ii": 1 / 8}),
    ("U", "U", FERMION, "(3,1,2/3)", "q",
        {"phiq1_ii": 1 / 4, "phiq3_ii": -1 / 4, "uphi_ii": 1 / 2}),
    ("D", "D", FERMION, "(3,1,-1/3)", "q",
        {"phiq1_ii": -1 / 4, "phiq3_ii": -1 / 4, "dphi_ii": 1 / 2}),
    ("Q1_u", "Q_1^u", FERMION, "(3,2,1/6)", "u", {"phiu_ii": -1 / 2, "uphi_ii": 1 / 2}),
    ("Q1_d", "Q_1^d", FERMION, "(3,2,1/6)", "d", {"phid_ii": 1 / 2, "dphi_ii": 1 / 2}),
    ("Q5", "Q_5", FERMION, "(3,2,-5/6)", "d", {"phid_ii": -1 / 2, "dphi_ii": 1 / 2}),
    ("Q7", "Q_7", FERMION, "(3,2,7/6)", "u", {"phiu_ii": 1 / 2, "uphi_ii": 1 / 2}),
    ("T1", "T_1", FERMION, "(3,3,-1/3)", "q",
        {"phiq1_ii": -3 / 16, "phiq3_ii": 1 / 16, "uphi_ii": 1 / 4, "dphi_ii": 1 / 8}),
    ("T2", "T_2", FERMION, "(3,3,2/3)", "q",
        {"phiq1_ii": 3 / 16, "phiq3_ii": 1 / 16, "uphi_ii": 1 / 8, "dphi_ii": 1 / 4}),
    ("B", r"\mathcal{B}", VECTOR, "(1,1,0)", ALL, dict(singlet_vector())),
    ("B1", r"\mathcal{B}_1", VECTOR, "(1,1,1)", HIGGS,
        {"phiD": 1, "phiBox": -1 / 2, "fphi": -1 / 2, "phi": -2}),
    ("W", r"\mathcal{W}", VECTOR, "(1,3,0)", ALL, dict(triplet_vector())),
    ("W1", r"\mathcal{W}_1", VECTOR, "(1,3,1)", HIGGS,
        {"phiD": -1 / 4, "phiBox": -1 / 8, "fphi": -1 / 8, "phi": -1 / 2}),
    ("U2", r"\mathcal{U}_2", VECTOR, "(3,1,2/3)", "l3 q3",
        {"lq1_3333": -1 / 2, "lq3_3333": -1 / 2}),
    ("U5", r"\mathcal{U}_5", VECTOR, "(3,1,5/3)", "e3 u3", {"eu_3333": -1}),
    ("X", r"\mathcal{X}", VECTOR, "(3,3,2/3)", "l3 q3", {"lq1_3333": -3 / 8, "lq3_3333": 1 / 8}),
]}
# fmt: on


def matched(field: Field, generation: int | None) -> Floats:
    """The coefficients at the field's mass, as (mass among `SCALES`, coefficient)."""
    running = couplings()
    yukawas = {f"{f}phi_{i}{i}": running[f"y_{f}{i}"] for f in "ude" for i in "23"}
    times = yukawas | {"phi": running["lambda"]}
    found = np.zeros((len(SCALES), len(NAMES)))
    for pattern, factor in field.matching.items():
        for name in yukawas if pattern == "fphi" else [pattern.replace("ii", f"{generation}" * 2)]:
            if not name.endswith("phi_11"):  # those Yukawa couplings are negligible
                found[:, INDEX[name]] = factor * times.get(name, 1.0)
    return found


def run_down(field: Field, generation: int | None) -> Floats:
    """The coefficients at mZ, as (coefficient, term of `spline_terms(M, g^2/M^2)`)."""
    at_scales = (evolutions() @ matched(field, generation)[..., None])[..., 0]
    return (spline_fit() @ at_scales).T
