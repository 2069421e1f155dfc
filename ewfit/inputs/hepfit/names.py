"""What HEPfit calls the models, parameters and observables that ewfit has."""

from typing import NamedTuple


class ModelName(NamedTuple):
    """Our model, and our names for the parameters that it adds."""

    model: str
    parameters: dict[str, str]


_OBLIQUE = ModelName("oblique", {"obliqueS": "S", "obliqueT": "T", "obliqueU": "U"})
MODELS = {
    "StandardModel": ModelName("sm", {}),
    "NPSTU": _OBLIQUE,
    "NewPhysicsSTU": _OBLIQUE,
    "NPZbbbar": ModelName("zbb_vector_axial", {"deltaGVb": "dgV_b", "deltaGAb": "dgA_b"}),
    "NPZbbbarLR": ModelName("zbb", {"deltaGLb": "dgL_b", "deltaGRb": "dgR_b"}),
}
ZBB_SHIFTS = MODELS["NPZbbbar"].parameters | MODELS["NPZbbbarLR"].parameters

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
    **{f"{kind}{word}": f"{kind}_{f}" for kind in ("R", "A", "AFB") for word, f in _FLAVOURS.items()},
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

# They choose among approximations to the Standard Model, or concern flavour physics.
HARMLESS_FLAGS = (
    "Mw",
    "RhoZ",
    "KappaZ",
    "NoApproximateGammaZ",
    "WithoutNonUniversalVC",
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
    "Wolfenstein",
    "UseVud",
    "FixMuwMut",
    "SMAux",
)
