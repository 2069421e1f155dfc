"""Where compiled code is kept, and its files, which are never trusted to be whole."""

import functools
import hashlib
import logging
import os
from pathlib import Path

import platformdirs

logger = logging.getLogger(__name__)

PACKAGE = Path(__file__).parents[1]
CHECKSUM_BYTES = 32


@functools.cache
def source_digest() -> str:
    """A hash of the package's source, the same wherever and on whichever system it is installed."""
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py")):
        digest.update(f"\0{name}\0".encode())
        digest.update((PACKAGE / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


@functools.cache
def cache_folder() -> Path:
    """The folder of this source's code: a function's code holds that of all that it calls."""
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("ewfit")
    folder = Path(root, source_digest())
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        say_not_kept(folder, error.strerror)
    return folder


@functools.cache
def say_not_kept(folder: Path, cause: str | None) -> None:
    logger.info(
        f"Compiled code cannot be kept in {folder.parent} ({cause}), so every run compiles it "
        "again. Make room there, or set NUMBA_CACHE_DIR to another folder."
    )


def checksum(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()


def read_entry(name: str) -> bytes | None:
    """What `write_entry` was given, or None if that is missing, damaged or still being written."""
    try:
        stored = (cache_folder() / name).read_bytes()
    except OSError:
        return None
    content = stored[CHECKSUM_BYTES:]
    return content if stored[:CHECKSUM_BYTES] == checksum(name, content) else None


def write_entry(name: str, content: bytes) -> None:
    """There is no index and no lock: processes that write at once can at worst spoil a checksum."""
    path = cache_folder() / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(checksum(name, content) + content)
    except OSError as error:
        say_not_kept(cache_folder(), error.strerror)
