"""What HEPfit calls the models, parameters and observables that ewfit has."""

from collections.abc import Mapping
from typing import NamedTuple


class ModelName(NamedTuple):
    """Our model, and our names for the parameters and the derived quantities that it adds."""

    model: str
    parameters: Mapping[str, str]
    derived: Mapping[str, str] = {}


_OBLIQUE = ModelName("oblique", {"obliqueS": "S", "obliqueT": "T", "obliqueU": "U"})
_LEFT_RIGHT = {"deltaGLb": "dgL_b", "deltaGRb": "dgR_b"}
_VECTOR_AXIAL = {"deltaGVb": "dgV_b", "deltaGAb": "dgA_b"}
MODELS = {
    "StandardModel": ModelName("sm", {}),
    "NPSTU": _OBLIQUE,
    "NewPhysicsSTU": _OBLIQUE,
    "NPZbbbar": ModelName("zbb_vector_axial", _VECTOR_AXIAL, _LEFT_RIGHT),
    "NPZbbbarLR": ModelName("zbb", _LEFT_RIGHT),
}

_ABSOLUTE = (
    "its parameters are the absolute epsilons, where those of ewfit's model epsilon are shifts "
    "from the Standard Model; import the data with StandardModel, then set model = epsilon"
)
_LINEARISED = "it linearises the Zbb couplings, which ewfit keeps to all orders; for such a fit, "
REFUSED_MODELS = {
    "NPEpsilons": _ABSOLUTE,
    "NewPhysicsEpsilons": _ABSOLUTE,
    "NPZbbbarLinearized": _LINEARISED + "write NPZbbbar",
    "NPZbbbarLinearizedLR": _LINEARISED + "write NPZbbbarLR",
    "NPSTUZbbbarLR": _LINEARISED + "import it as NPSTU, then set model = oblique, zbb",
}

INPUTS = {
    "Mz": "mZ",
    "mHl": "mH",
    "mtop": "mt",
    "AlsMz": "alpha_s",
    "dAle5Mz": "dalpha_had5",
}
THEORY_ERRORS = {
    "delMw": "theory_mW",
    "delSin2th_l": "theory_sin2_l",
    "delSin2th_q": "theory_sin2_q",
    "delSin2th_b": "theory_sin2_b",
    "delGammaZ": "theory_Gamma_Z",
    "delsigma0H": "theory_sigma_had",
    "delR0l": "theory_R_l",
    "delR0c": "theory_R_c",
    "delR0b": "theory_R_b",
}
MISSING_THEORY_ERRORS = ("delGammaWlv", "delGammaWqq")

_LEPTONS = {"lepton": "l", "electron": "e", "muon": "mu", "tau": "tau"}
_FLAVOURS = _LEPTONS | {"bottom": "b", "charm": "c", "strange": "s"}
OBSERVABLES = {
    **{
        f"{kind}{word}": f"{kind}_{f}"
        for kind in ("R", "A", "AFB")
        for word, f in _FLAVOURS.items()
    },
    **{f"BrW{word}": f"BR_W_{lepton}" for word, lepton in _LEPTONS.items()},
    **{f"GammaZ{f}{f}": f"Gamma_{f}" for f in ("e", "mu", "tau", "u", "c", "d", "s", "b")},
    "Mw": "mW",
    "GammaW": "Gamma_W",
    "BrWhadrons": "BR_W_had",
    "RWc": "R_Wc",
    "RW_mu_e": "R_W_mu_e",
    "RW_tau_mu": "R_W_tau_mu",
    "mZ": "mZ",
    "GammaZ": "Gamma_Z",
    "GammaZhad": "Gamma_had",
    "GammaZinv": "Gamma_inv",
    "sigmaHadron": "sigma_had",
    "Ruc": "R_uc",
    "PtauPol": "A_tau",
    "sin2thetaEff": "sin2_l",
    "sin2thetaEffelectron": "sin2_e",
    "sin2thetaEffmuon": "sin2_mu",
    "alphaMz": "alpha_mZ",
    "Dalpha_5h_Mz": "dalpha_had5",
    "mtpole": "mt",
}

# Only early versions of HEPfit know these.
EARLY_FLAGS = (
    "R0bApproximate",
    "EWCHMN",
    "EWBURGESS",
    "EWABC",
    "EWABC2",
    "FixedAllSMparams",
    "withoutNonUniversalVCinEpsilons",
    "epsilon1SM",
    "epsilon2SM",
    "epsilon3SM",
    "epsilonbSM",
)
# They choose among approximations to the Standard Model, or concern flavour physics.
HARMLESS_FLAGS = (
    "Mw",
    "RhoZ",
    "KappaZ",
    "NoApproximateGammaZ",
    "WithoutNonUniversalVC",
    *EARLY_FLAGS,
    "Wolfenstein",
    "UseVud",
    "FixMuwMut",
    "SMAux",
    "CacheInStandardModel",
    "FixedWCbtos",
    "FlagCsi",
    "UseDispersionRelation",
    "UsezExpansion",
    "CLN",
    "BGL",
    "btocNPpmflag",
)
FLAVOUR_FLAG_SUFFIX = "_flag"  # as in MPll_Lattice_flag
