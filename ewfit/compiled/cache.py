"""Where compiled code is kept."""

import functools
import hashlib
import os
import tempfile
from pathlib import Path

import platformdirs

COMPILED_PACKAGES = ("compiled", "physics", "stats", "prediction", "fit")


def source_digest() -> str:
    """A hash of every source file that can end up in compiled code."""
    package = Path(__file__).parents[1]
    digest = hashlib.sha256()
    for name in COMPILED_PACKAGES:
        for source in sorted((package / name).rglob("*.py")):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


@functools.cache
def cache_folder() -> Path | None:
    """A writable folder named after the sources, or None if there is none.

    Numba alone notices an edit only in the file of the cached function, not in those of the
    functions that it calls.
    """
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("ewfit")
    folder = Path(root, source_digest())
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder
