"""The changes of the W and Z observables at one loop, from the coefficients at mZ.

Twenty come from the calculation of Biekoetter, Pecjak and Smith, arXiv:2312.08446, as tabulated in
ewpd4lhc, arXiv:2412.07651 (see tables/NOTICE). They include the tree level, and so replace it. What
is defined from those twenty follows from them; the light quarks' observables keep their tree level.
"""

import numpy as np

from ewfit.arrays import Floats
from ewfit.physics.eft.reference_point import reference_point, universal_shifts
from ewfit.physics.eft.running import stored
from ewfit.physics.eft.tree_level import Slopes, vertex_shifts
from ewfit.physics.standard_model.constants import DALPHA_LEPTONS

REFERENCE = "Biekoetter, Pecjak, Smith, arXiv:2312.08446; ewpd4lhc, arXiv:2412.07651"
LEPTONS = ("e", "mu", "tau")
# Weak isospin and charge.
QUARKS = dict.fromkeys("uc", (1 / 2, 2 / 3)) | dict.fromkeys("dsb", (-1 / 2, -1 / 3))


def tabulated(c: Slopes, scheme: str) -> dict[str, Floats]:
    table = stored("one_loop.npz")
    rows = table[f"{scheme}_entries"] @ np.array([c[name] for name in table[f"{scheme}_names"]])
    return dict(zip(table[f"{scheme}_observables"], rows, strict=True))


def w_decays(d: Slopes, shifts: Slopes, o: dict[str, float]) -> dict[str, Floats]:
    e, mu, tau = (d[f"BR_W_{f}"] for f in LEPTONS)
    return {
        "BR_W_l": (e + mu + tau) / 3,
        "BR_W_had": -(e + mu + tau),
        "R_W_mu_e": (mu - e) / o["BR_W_l"],
        "R_W_tau_mu": (tau - mu) / o["BR_W_l"],
        "R_Wc": o["R_Wc"] * (shifts["DW_c"] - shifts["DW_u"]),
    }


def z_widths(d: Slopes, o: dict[str, float]) -> dict[str, Floats]:
    """sigma_had R_e goes as (Gamma_had / Gamma_Z)^2, which gives every partial width."""
    relative = {name: row / o[name] for name, row in d.items() if name in o}
    hadrons = relative["Gamma_Z"] + (relative["sigma_had"] + relative["R_e"]) / 2
    widths = {f: hadrons - relative[f"R_{f}"] for f in LEPTONS} | {"had": hadrons}
    found = {f"Gamma_{f}": o[f"Gamma_{f}"] * width for f, width in widths.items()}
    invisible = d["Gamma_Z"] - sum(found.values())
    found |= {f"Gamma_{f}": o[f"Gamma_{f}"] * (hadrons + relative[f"R_{f}"]) for f in "cb"}
    return found | {"Gamma_inv": invisible, "Gamma_nu": invisible / 3}


def quarks(
    d: Slopes, shifts: Slopes, drho: Floats, ds2: Floats, o: dict[str, float], s2: float
) -> dict[str, Floats]:
    """The tree level of u, d and s, and the angles that go with the asymmetries of c and b."""
    found, widths = {}, {}
    for f, (T3, Q) in QUARKS.items():
        gL, gR = T3 - Q * o[f"sin2_{f}"], -Q * o[f"sin2_{f}"]
        common, norm = -Q * (drho / 2 * s2 + ds2), gL**2 + gR**2
        dgL, dgR = common + drho / 2 * T3 + shifts[f"DL_{f}"], common + shifts[f"DR_{f}"]
        widths[f] = 2 * (gL * dgL + gR * dgR) / norm
        asymmetry_per_angle = 2 * abs(Q) * gL * gR / norm**2
        if f in "cb":
            found[f"sin2_{f}"] = d[f"A_{f}"] / asymmetry_per_angle
        else:
            found[f"sin2_{f}"] = 2 * (gR * dgL - gL * dgR) / abs(Q)
            found[f"A_{f}"] = asymmetry_per_angle * found[f"sin2_{f}"]
            found[f"Gamma_{f}"] = o[f"Gamma_{f}"] * widths[f]
    hadrons = sum(o[f"Gamma_{f}"] * width for f, width in widths.items()) / o["Gamma_had"]
    ratios = {f: o[f"R_{f}"] * (width - hadrons) for f, width in widths.items()}
    return found | {f"R_{f}": ratios[f] for f in "uds"} | {"R_uc": (ratios["u"] + ratios["c"]) / 2}


def changes(c: Slopes, scheme: str) -> dict[str, Floats]:
    """What is added to each field of `Electroweak` that moves and, if predicted, to dalpha_had5."""
    standard, sm = reference_point()
    o, shifts, d = standard._asdict(), vertex_shifts(c), tabulated(c, scheme)
    if scheme == "mW":
        d["dalpha_had5"] = (1 - DALPHA_LEPTONS - sm.dalpha_had5) * d.pop("dalpha_rel")
    d |= w_decays(d, shifts, o) | z_widths(d, o)
    d |= quarks(d, shifts, *universal_shifts(c, scheme, sm.s2), o, sm.s2)
    # The source's own forward-backward asymmetries rest on its A_e, which is 10 % low.
    for f in (*LEPTONS, *QUARKS):
        d[f"AFB_{f}"] = 0.75 * (o[f"A_{f}"] * d["A_e"] + o["A_e"] * d[f"A_{f}"])
    d |= {f"{stem}_l": d[f"{stem}_e"] for stem in ("Gamma", "R", "A", "AFB", "sin2")}
    return d | {"R_l_averaged": (d["R_e"] + d["R_mu"] + d["R_tau"]) / 3}
