"""Writes a file or a folder whole, or not at all."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ewfit.errors import InputError


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A scratch folder, whose files move into `folder` if nothing goes wrong.

    They replace files of the same name. Anything else in `folder` stays.
    """
    scratch = None
    try:
        nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
        scratch = Path(tempfile.mkdtemp(prefix=".ewfit-", dir=nearest))
        yield scratch
        files = [path for path in scratch.rglob("*") if path.is_file()]
        moves = {path: folder / path.relative_to(scratch) for path in files}
        for target in moves.values():
            if target.is_dir():
                raise InputError(f"{str(target)!r} is a folder; move it, or write somewhere else")
            target.parent.mkdir(parents=True, exist_ok=True)
        for path, target in moves.items():
            path.replace(target)
    except OSError as error:
        raise InputError(
            f"cannot write in {str(folder)!r}: {error.strerror or error}; choose another folder"
        ) from error
    finally:
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)


def write_whole(path: Path, content: bytes) -> None:
    with staged(path.parent) as scratch:
        (scratch / path.name).write_bytes(content)
