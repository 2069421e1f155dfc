"""The top-specific basis of SMEFiT 4.0.0, in WCxf coefficients.

It has U(2) for q and u, U(3) for d, and each lepton flavour apart.
"""

import math
from collections.abc import Iterator

from ewfit.physics.eft.running import SCALES, couplings, interpolated
from ewfit.physics.eft.warsaw import UNIT, Combination
from ewfit.physics.quantity import Parameter

# The on-shell weak angle that its dipoles are defined with.
SINE, COSINE = math.sqrt(0.22286), math.sqrt(1 - 0.22286)
GENERATIONS = {"L": "12", "A": "123"}


def each(*patterns: str, size: float = 1.0) -> dict[str, float]:
    """In the flavour indices, L runs over generations 1 and 2, and A over all three."""
    found: dict[str, float] = {}
    for pattern in patterns:
        operator, bar, indices = pattern.partition("_")
        letter = "A" if "A" in indices else "L"
        found |= {operator + bar + indices.replace(letter, i): size for i in GENERATIONS[letter]}
    return found


def bosons_and_currents(g_s: float) -> dict[str, Combination]:
    return {
        "cWWW": {"W": -1.0},
        **{f"cp{name}": each(f"phi{name}") for name in ("Box", "D", "WB", "G", "W", "B", "")},
        "ctG": {"uG_33": -g_s},
        "ctW": {"uB_33": -COSINE / SINE, "uW_33": -1.0},
        "ctZ": {"uB_33": 1 / SINE},
        "c3pq": each("phiq1_LL", "phiq3_LL"),
        "cpqMi": each("phiq1_LL"),
        "c3pQ3": each("phiq1_33", "phiq3_33"),
        "cpQM": each("phiq1_33"),
        "cpt": each("phiu_33"),
        "cpui": each("phiu_LL"),
        "cpdi": each("phid_AA"),
        **{f"cpl{i}": each(f"phil1_{i}{i}") for i in "123"},
        **{f"c3pl{i}": each(f"phil3_{i}{i}") for i in "123"},
        **{f"cp{lepton}": each(f"phie_{i}{i}") for i, lepton in enumerate(["e", "mu", "ta"], 1)},
        "ctp": each("uphi_33"),
        "ccp": each("uphi_22"),
        "cbp": each("dphi_33"),
        "ctap": each("ephi_33"),
        "cmup": each("ephi_22"),
    }


def four_quarks() -> dict[str, Combination]:
    """The colour factors follow from Fierz identities."""
    return {
        "c81qq": each("qq1_L33L", "qq3_L33L", size=1 / 4) | each("qq1_LL33", size=-1 / 6),
        "c11qq": each("qq1_LL33"),
        "c83qq": each("qq1_L33L", size=3 / 4)
        | each("qq3_L33L", size=-1 / 4)
        | each("qq3_LL33", size=-1 / 6),
        "c13qq": each("qq3_LL33"),
        "c8ut": each("uu_L33L", size=1 / 2) | each("uu_LL33", size=-1 / 6),
        "c1ut": each("uu_LL33"),
        **{f"c{n}qt": each(f"qu{n}_LL33") for n in "81"},
        **{f"c{n}qu": each(f"qu{n}_33LL") for n in "81"},
        **{f"c{n}dt": each(f"ud{n}_33AA") for n in "81"},
        **{f"c{n}qd": each(f"qd{n}_33AA") for n in "81"},
        "cQQ1": {"qq1_3333": 1 / 2},
        "cQQ8": {"qq1_3333": 1 / 24, "qq3_3333": 1 / 8},
        **{f"cQt{n}": each(f"qu{n}_3333") for n in "18"},
        "ctt1": each("uu_3333"),
        "cbb": each("dd_3333"),
    }


def four_leptons() -> Iterator[tuple[str, Combination]]:
    for i in "123":
        for j in "123":
            straight, crossed = i + i + j + j, i + j + j + i
            yield f"cle{straight}", {f"le_{straight}": 1.0}
            if i <= j:
                yield f"cll{straight}", {f"ll_{straight}": 1.0 if i == j else 2.0}
                yield f"cee{straight}", {f"ee_{straight}": 1.0 if i == j else 4.0}
            if i < j:
                yield f"cll{crossed}", {f"ll_{crossed}": 2.0}


def leptons_with_quarks() -> Iterator[tuple[str, Combination]]:
    for i, lepton in zip("123", ["e", "mu", "ta"], strict=True):
        light, heavy = f"{i}{i}LL", f"{i}{i}33"
        for doublet, indices in ("q", light), ("Q", heavy):
            yield f"c{doublet}l{i}3", each(f"lq1_{indices}", f"lq3_{indices}")
            yield f"c{doublet}l{i}M", each(f"lq1_{indices}")
            yield f"c{doublet}{lepton}", each(f"qe_{indices[2:]}{i}{i}")
        for name, singlet in (lepton, "e"), (f"l{i}", "l"):
            yield f"c{name}u", each(f"{singlet}u_{light}")
            yield f"ct{name}", each(f"{singlet}u_{heavy}")
            yield f"c{name}d", each(f"{singlet}d_{light}")
            yield f"c{name}b", each(f"{singlet}d_{heavy}")


def smefit_parameters(scale: float | None) -> Iterator[tuple[Parameter, Combination]]:
    g_s = float(interpolated(couplings()["g_s"], scale or SCALES[0]))
    basis = bosons_and_currents(g_s) | four_quarks()
    for name, combination in [*basis.items(), *four_leptons(), *leptons_with_quarks()]:
        terms = (f"{wcxf} = {size:.4g}" for wcxf, size in combination.items())
        tex = rf"c_\mathrm{{{name[1:]}}}"
        yield Parameter(name, tex, UNIT, f"per unit: {', '.join(terms)}"), combination
