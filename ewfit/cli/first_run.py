"""Puts a second core to work in a first run."""

from contextlib import AbstractContextManager, nullcontext

from ewfit.compiled.ahead import compiled_ahead, is_wanted

# By name, as the second process should start before this one spends time on imports.
MODULE, KERNELS = "ewfit.stats.samplers.precompile", ("run_mixture", "advance_auto")


def sampler_compiled_ahead(threads: int | None) -> AbstractContextManager[None]:
    if not is_wanted(KERNELS[0]):
        return nullcontext()
    from ewfit.stats.chains import available_cores

    return compiled_ahead(MODULE, KERNELS) if (threads or available_cores()) > 1 else nullcontext()
