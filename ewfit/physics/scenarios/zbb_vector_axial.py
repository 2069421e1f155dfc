"""Modified couplings of the Z to b quarks, with the priors on their vector and axial parts."""

from typing import Any

from ewfit.compiled.formula import formula
from ewfit.physics.effects.context import Context
from ewfit.physics.effects.shifts import Shifts
from ewfit.physics.quantity import Parameter
from ewfit.physics.scenario import ZBB, Observable

parameters = [
    Parameter("dgV_b", tex=r"\delta g_V^b", description="Added to gV = gL + gR", default=0.0),
    Parameter("dgA_b", tex=r"\delta g_A^b", description="Added to gA = gL - gR", default=0.0),
]
covers = [ZBB]


@formula
def dgL_b(p: Any, sm: Context) -> float:
    """Shift of the b quark's left-handed coupling"""
    return (p.dgV_b + p.dgA_b) / 2


@formula
def dgR_b(p: Any, sm: Context) -> float:
    """Shift of the b quark's right-handed coupling"""
    return (p.dgV_b - p.dgA_b) / 2


observables = [Observable(dgL_b, tex=r"\delta g_L^b"), Observable(dgR_b, tex=r"\delta g_R^b")]


@formula
def shifts(p: Any, sm: Context) -> Shifts:
    return Shifts(dgL_b=dgL_b(p, sm), dgR_b=dgR_b(p, sm))
