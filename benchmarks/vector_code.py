"""Checks in the generated code that the hot loops use vector instructions."""

import re
import subprocess
import sys
import tempfile
from os import environ

from benchmarks.common import ROOT, Ratio

VECTOR_ARITHMETIC = re.compile(r"= f(?:add|sub|mul|div) [a-z ]*<(\d+) x double>")


def print_widths() -> None:
    """The most doubles that one instruction works on, in each piece of an STU fit."""
    from benchmarks.common import posterior_of
    from ewfit.stats.samplers.auto import advance_auto
    from ewfit.stats.sampling import sample

    density = posterior_of("stu.cfg").density
    sample(density, draws=10, seed=1)
    pieces = [stage.code.inspect_llvm() for stage in density.pipeline.stages]
    for code in [*pieces, *advance_auto.compiled.inspect_llvm().values()]:
        if " fmul " in code:
            print(max(map(int, VECTOR_ARITHMETIC.findall(code)), default=1))


def measure() -> list[Ratio]:
    # Numba cannot show code that comes from its cache.
    with tempfile.TemporaryDirectory() as empty:
        program = "from benchmarks.vector_code import print_widths; print_widths()"
        printed = subprocess.check_output(
            [sys.executable, "-c", program], cwd=ROOT, env={**environ, "NUMBA_CACHE_DIR": empty}
        )
    widths = list(map(int, printed.split()))
    return [
        Ratio("Compiled pieces of an STU fit that do arithmetic", len(widths)),
        Ratio("Doubles per instruction in the narrowest of them", min(widths), at_least=2),
    ]
