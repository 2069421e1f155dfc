"""S, T and U as a plug-in: the same model as the shipped ``oblique``."""

from ewfit import Parameter, Shifts

parameters = [Parameter("S", "S"), Parameter("T", "T"), Parameter("U", "U")]
linear = ["S", "T", "U"]
covers = ["S and T"]


def shifts(p, sm):
    return Shifts(S=p.S, T=p.T, U=p.U)
