"""The scenarios for theory errors: those of the predictions, and those of the extraction.

A prediction's error is a nuisance parameter. An extraction's error is that of turning cross
sections into a pseudo-observable such as R_b, and belongs to a measurement. Today's hold it.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from ewfit.physics.theory import Theory

TODAY = {
    "theory_mW": 0.004,
    "theory_sin2_l": 4.7e-5,
    "theory_sin2_q": 5e-5,
    "theory_sin2_b": 5e-5,
    "theory_Gamma_Z": 0.0004,
    "theory_sigma_had": 0.006,
    "theory_R_l": 0.006,
    "theory_R_c": 5e-5,
    "theory_R_b": 1e-4,
}
# The measured observables that share an error with another.
SHARES_WITH = dict.fromkeys(["R_e", "R_mu", "R_tau", "R_l_averaged"], "R_l") | {"R_uc": "R_c"}
STRATEGY = "the 2026 European Strategy's scenarios, as in SMEFiT's data"


@dataclass(frozen=True)
class TheoryScenario:
    """The widths of zero-mean Gaussians, in the units of the observables."""

    name: str
    reference: str
    prediction: Mapping[str, float]
    """By nuisance parameter."""
    extraction: Mapping[str, float] = field(default_factory=dict)
    """By observable, for the measurements of a future collider."""
    recalled: Collection[str] = ()
    """The errors of `prediction` that have not been checked against a source."""
    borrowed: Collection[str] = ()
    """Those that it does not give, for which today's are always taken."""
    formulas: Literal["griffin"] | None = None
    """The default, if the published formulas differ from the full result by more than these."""

    def suited(self, theory: Theory) -> Theory:
        """The theory, with the formulas that these errors need."""
        return replace(theory, formulas=self.formulas or theory.formulas)

    def widths(self, measured: Collection[str] = ()) -> tuple[dict[str, float], list[str]]:
        """The nuisance parameters' widths, and what must be said of them.

        No observable that a collider has `measured` goes without an error, unless all do.
        """
        wanted = {*self.borrowed, *(f"theory_{SHARES_WITH.get(name, name)}" for name in measured)}
        lacking = [name for name in TODAY if name in wanted and name not in self.prediction]
        taken = {name: TODAY[name] for name in lacking if self.prediction}
        notes = []
        if taken:
            shown = ", ".join(f"{name} = {width:g}" for name, width in taken.items())
            notes.append(f"the {self.name} theory errors lack some, so today's are taken: {shown}")
        if self.recalled:
            shown = ", ".join(f"{name} = {self.prediction[name]:g}" for name in self.recalled)
            notes.append(
                f"of the {self.name} theory errors, these are recalled, and not checked against "
                f"a source: {shown}, and the split of the others into prediction and extraction"
            )
        widths = {**self.prediction, **taken}
        return {name: widths[name] for name in TODAY if name in widths}, notes

    def extraction_error(self, observable: str) -> tuple[str, float]:
        """The name of the source, and its size, which may be zero."""
        name = SHARES_WITH.get(observable, observable)
        share = 0.5 if observable == "R_uc" else 1.0
        return f"extraction of {name}", share * self.extraction.get(name, 0.0)


def by_parameter(**widths: float) -> dict[str, float]:
    return {f"theory_{name}": width for name, width in widths.items()}


# fmt: off
THEORY_SCENARIOS = {each.name: each for each in [
    TheoryScenario("present", "HEPfit's fits", TODAY),
    TheoryScenario(
        "future", "HEPfit's projections",
        by_parameter(mW=0.001, sin2_l=1.5e-5, sin2_q=1.5e-5, sin2_b=1.5e-5, Gamma_Z=0.00015,
                     R_l=0.0015, R_b=5e-5),
    ),
    TheoryScenario(
        "conservative", STRATEGY,
        by_parameter(mW=0.001, sin2_l=7e-6, Gamma_Z=8e-5, sigma_had=0.0016, R_l=0.0012, R_c=1e-5,
                     R_b=2e-5),
        {"Gamma_Z": 3.5e-5, "sigma_had": 0.0017, "R_l": 0.0004, "R_c": 1.7e-4, "R_b": 4.4e-5},
        recalled=("theory_mW", "theory_sin2_l"), borrowed=("theory_sin2_q", "theory_sin2_b"),
        formulas="griffin",
    ),
    TheoryScenario(
        "aggressive", STRATEGY,
        by_parameter(mW=0.0001, sin2_l=6e-7, Gamma_Z=1.6e-5, sigma_had=0.0003, R_l=0.0002, R_c=2e-6,
                     R_b=3.5e-6),
        {"R_c": 3.4e-5, "R_b": 9e-6},
        recalled=("theory_mW", "theory_sin2_l"), borrowed=("theory_sin2_q", "theory_sin2_b"),
        formulas="griffin",
    ),
    TheoryScenario("none", "", {}),
]}
# fmt: on
