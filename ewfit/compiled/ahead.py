"""A second process that fills the cache with kernels, while this one compiles its stages."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ewfit.compiled.cache import cache_folder, read_entry

POLL_SECONDS = 0.02
# The process is too short-lived to need the collector, which would take a tenth of its time.
LAUNCHER = "import gc, runpy, sys; gc.disable(); runpy.run_module(sys.argv[1], None, '__main__')"

#: The process that is compiling each kernel, by the kernel's name.
compilers: dict[str, subprocess.Popen[bytes]] = {}


def is_wanted(kernel: str) -> bool:
    """Whether the cache has no code for this kernel, and could take it."""
    folder = cache_folder()
    return os.access(folder, os.W_OK) and not any(folder.glob(f"*/{kernel}-*"))


@contextmanager
def compiled_ahead(module: str, kernels: Sequence[str]) -> Iterator[None]:
    """Run a module that calls these kernels. Should it fail, they are compiled here as usual."""
    with subprocess.Popen(
        [sys.executable, "-P", "-c", LAUNCHER, module],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            compilers.update(dict.fromkeys(kernels, process))
            yield
        finally:
            compilers.clear()
            process.kill()


def awaited_entry(kernel: str, entry: str) -> bytes | None:
    """An entry of the cache. If the second process is at work on it, this waits."""
    while True:
        is_coming = kernel in compilers and compilers[kernel].poll() is None
        if (content := read_entry(entry)) or not is_coming:
            return content
        time.sleep(POLL_SECONDS)
