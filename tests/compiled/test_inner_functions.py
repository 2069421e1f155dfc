"""Functions that only compiled code calls, which rests on Numba's private API."""

import numpy as np
from numba.core import event

from ewfit.compiled.compiler import compile_kernel
from ewfit.compiled.formula import formula, routine
from ewfit.compiled.inner_functions import LinkedLibrary


@formula
def scaled(x, factor):
    return factor * x


@routine
def doubled(row):
    for k in range(len(row)):
        row[k] = scaled(row[k], 2)


def doubled_and_tripled(row):
    doubled(row)
    return scaled(row[0], 3)


def test_a_function_is_compiled_once_for_all_callers_and_constants_and_has_no_machine_code():
    row = np.array([1.0, 5.0])
    with event.install_recorder("numba:compile") as recorder:
        assert compile_kernel(doubled_and_tripled)(row) == 6
    assert row.tolist() == [2, 10]
    compiled = [each.data["dispatcher"] for _, each in recorder.buffer if each.is_start]
    (dispatcher,) = [each for each in compiled if each.py_func is scaled]
    (result,) = dispatcher.overloads.values()
    assert isinstance(result.library, LinkedLibrary)
    assert "x double>" not in result.library.get_llvm_str()
