"""The speed of sampling with the other formulas and the other input scheme."""

from benchmarks.common import Ratio, in_turns
from benchmarks.sampling import timer


def measure() -> list[Ratio]:
    ratios = []
    for name, config in (("SM", "sm.cfg"), ("S, T", "st.cfg")):
        plain, griffin, scheme = in_turns(
            timer(config),
            timer(config, "theory.formulas=griffin"),
            timer(config, "theory.scheme=mW"),
        )
        ratios += [
            Ratio(f"{name}: `griffin` over `published`", plain / griffin, at_least=0.8),
            Ratio(f"{name}: the mW scheme over the alpha scheme", plain / scheme),
        ]
    return ratios
