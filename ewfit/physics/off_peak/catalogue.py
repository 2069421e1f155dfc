"""The names, labels and papers of the observables away from the Z pole."""

import re
from typing import NamedTuple

from ewfit.physics.quantity import Quantity

# In GeV. W pairs are measured at the last eight.
ENERGIES = (130.2, 136.2, 161.3, 172.1, 182.7, 188.6, 191.6, 195.5, 199.5, 201.6, 204.9, 206.6)

RUNNING = "Erler and Ramsey-Musolf, arXiv:hep-ph/0409169; PDG 2024"
WEAK_CHARGES = "arXiv:2107.13569"
QUARK_COUPLINGS = "arXiv:1303.5522"
HEPFIT = "the expressions of HEPfit"
LEP2 = "LEP, arXiv:1302.3415"
EXACT = "exact in the Standard Model"

# fmt: off
LOW_ENERGY = {
    name: Quantity(name, tex, "", description, reference)
    for name, tex, description, reference in [
        ("sin2_msbar", r"\sin^2\hat{\theta}(m_Z)",
         "MS-bar weak angle at mZ, from sin2_l", RUNNING),
        ("sin2_0", r"\sin^2\hat{\theta}(0)", "MS-bar weak angle at zero momentum", RUNNING),
        ("QW_p", "Q_W(p)", "weak charge of the proton", WEAK_CHARGES),
        ("QW_e", "Q_W(e)", "weak charge of the electron, at E158's kinematics", HEPFIT),
        ("QW_Cs", r"Q_W(\mathrm{Cs})", "weak charge of caesium-133", WEAK_CHARGES),
        ("QW_Tl", r"Q_W(\mathrm{Tl})", "weak charge of thallium-205", QUARK_COUPLINGS),
        ("C1_dis", "2C_{1u}-C_{1d}", "2 C1u - C1d, of deep-inelastic scattering", QUARK_COUPLINGS),
        ("C2_dis", "2C_{2u}-C_{2d}",
         "2 C2u - C2d; its SM value is not checked against a source", QUARK_COUPLINGS),
        ("C_solid", r"C_\mathrm{SoLID}", "C1_dis + 0.84 C2_dis, for projections", QUARK_COUPLINGS),
        ("gV_nue", r"g_V^{\nu e}", "vector coupling in the scattering of nu_mu on e", HEPFIT),
        ("gA_nue", r"g_A^{\nu e}", "axial coupling in the scattering of nu_mu on e", HEPFIT),
        ("gL2_nuN", r"g_L^2(\nu N)", "left-handed neutrino-nucleon coupling, squared", HEPFIT),
        ("gR2_nuN", r"g_R^2(\nu N)", "right-handed neutrino-nucleon coupling, squared", HEPFIT),
        ("Delta_CKM", r"\Delta_\mathrm{CKM}", "sum of the squares of Vud, Vus and Vub, less 1",
         EXACT),
        ("gtau_gmu", r"g_\tau/g_\mu", "ratio of W couplings, from leptonic tau decays", EXACT),
        ("gtau_ge", r"g_\tau/g_e", "ratio of W couplings, from leptonic tau decays", EXACT),
    ]
}

# Each of these is an observable at every one of its energies.
LEP2_SERIES = {
    name: Quantity(name, tex, unit, description, LEP2)
    for name, tex, unit, description in [
        ("sigma_mumu", r"\sigma_{\mu\mu}", "pb", "cross section of e+e- to muons"),
        ("sigma_tautau", r"\sigma_{\tau\tau}", "pb", "cross section of e+e- to taus"),
        ("sigma_qq", r"\sigma_{qq}", "pb", "cross section of e+e- to hadrons"),
        ("AFB_mumu", r"A_\mathrm{FB}^{\mu\mu}", "", "forward-backward asymmetry of muons"),
        ("AFB_tautau", r"A_\mathrm{FB}^{\tau\tau}", "", "forward-backward asymmetry of taus"),
        ("sigma_WW", r"\sigma_{WW}/\sigma_{WW}^\mathrm{SM}", "",
         "cross section of W pairs, over the Standard Model's"),
    ]
}
# fmt: on


class AtEnergy(NamedTuple):
    """An observable of LEP 2."""

    series: str
    sqrt_s: float

    @property
    def name(self) -> str:
        return f"{self.series}_{self.sqrt_s}GeV"

    @property
    def quantity(self) -> Quantity:
        series = LEP2_SERIES[self.series]
        description = f"{series.description}, at {self.sqrt_s} GeV"
        return Quantity(self.name, f"{series.tex}({self.sqrt_s})", series.unit, description, LEP2)


def energies_of(series: str) -> tuple[float, ...]:
    return ENERGIES[4:] if series == "sigma_WW" else ENERGIES


AT_LEP2 = {
    each.name: each
    for series in LEP2_SERIES
    for each in (AtEnergy(series, sqrt_s) for sqrt_s in energies_of(series))
}
OFF_PEAK_QUANTITIES = LOW_ENERGY | {name: each.quantity for name, each in AT_LEP2.items()}
# For a scenario's `cannot_predict`. sin2_msbar is left out, as it follows sin2_l.
OFF_PEAK_PATTERNS = (
    *(name for name in LOW_ENERGY if name != "sin2_msbar"),
    *(f"{series}_*GeV" for series in LEP2_SERIES),
)


def other_energy(name: str) -> str | None:
    """What to tell a user who names a series of LEP 2 at an energy that it does not have."""
    match = re.fullmatch(rf"({'|'.join(LEP2_SERIES)})_(\d+(?:\.\d+)?)(?i:GeV)?", name)
    if not match:
        return None
    energies = energies_of(match[1])
    nearest = AtEnergy(match[1], min(energies, key=lambda each: abs(each - float(match[2]))))
    return (
        f"unknown observable {name!r}; did you mean {nearest.name!r}? "
        f"The energies are {', '.join(map(str, energies))} GeV"
    )
