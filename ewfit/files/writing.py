"""Writes files whole or not at all, under the one rule of docs/outputs.md.

Nothing replaces an input of the running command, a file of another kind, or a read-only file.
A file that someone has written or edited is replaced only with `force`.
"""

import errno
import hashlib
import itertools
import logging
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from ewfit.errors import InputError
from ewfit.files.kinds import UNFINISHED_SUFFIX, Kind

logger = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]
SCRATCH_PREFIX = ".ewfit-"
FORCE = "--force (in Python, force=True)"
CAUSES = {
    errno.ELOOP: "its symbolic links form a loop",
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "the disk quota is used up",
    errno.EEXIST: "a file is in the way of its folder",
    errno.ENOTDIR: "a file is in the way of its folder",
}

_inputs: ContextVar[set[Path] | None] = ContextVar("inputs", default=None)


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """One command: no file that is read within it is replaced within it. Also a decorator."""
    outer = _inputs.get()
    token = _inputs.set(set() if outer is None else outer)
    try:
        yield
    finally:
        _inputs.reset(token)


def note_input(path: PathLike) -> None:
    """Every reader calls this, so that no command has to list its inputs."""
    if (inputs := _inputs.get()) is not None:
        inputs.add(Path(path).absolute())


def is_input(path: Path, inputs: Iterable[PathLike] = ()) -> bool:
    """Under any name: through a link, or in another case where the file system ignores that."""
    for each in (*inputs, *(_inputs.get() or ())):
        with suppress(OSError, ValueError):
            if path.samefile(each):
                return True
    return False


def cause_of(error: OSError) -> str:
    if error.errno in CAUSES:
        return f"{CAUSES[error.errno]} ({error.strerror})"
    return error.strerror or str(error)


class WriteError(InputError):
    """The file system has refused, for this `cause`."""

    cause = ""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = cause_of(error)
        refusal = WriteError(
            f"cannot write {path}: {cause}; put that right, or name another output"
        )
        refusal.cause = cause
        raise refusal from error


def writable(path: PathLike, inputs: Iterable[PathLike] = ()) -> Path:
    """The file that a name leads to, unless it may not be replaced whatever it holds."""
    path = Path(path).expanduser()
    with explained(path):
        target = Path(os.path.realpath(path)) if path.is_symlink() else path
        try:
            mode = path.stat().st_mode
        except FileNotFoundError:
            return target
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file for the output")
    if not path.is_file():
        raise InputError(f"{path} is not an ordinary file; name another for the output")
    if is_input(path, inputs):
        raise InputError(f"{path} is an input here, and is never replaced; name another output")
    if not (mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(f"{path} is read-only; make it writable, or name another output")
    return target


def check_output(
    path: PathLike,
    kind: Kind,
    *,
    force: bool = False,
    inputs: Iterable[PathLike] = (),
    content: bytes | None = None,
) -> Path:
    """Refuse what `write_file` would, before the work is done. Returns the file to write."""
    target = writable(path, inputs)
    if not kind.suits(Path(path)):
        better = Path(path).with_suffix(kind.suffixes[0])
        raise InputError(f"{kind.name} is {kind.format}, not {Path(path).suffix}; name it {better}")
    with explained(target):
        if not target.exists() or not target.stat().st_size:
            return target
        if not (kind.suits(target) and kind.holds(target)):
            raise InputError(
                f"{path} exists and is not {kind.name}, so it is never replaced; "
                "name another output"
            )
        if force or not kind.is_editable:
            return target
        if (found := target.read_bytes()) != content and not kind.is_untouched(found):
            raise InputError(
                f"{path} exists, and someone may have written or edited it; "
                f"name another output, or replace it with {FORCE}"
            )
    return target


def write_file(
    path: PathLike,
    content: str | bytes,
    kind: Kind,
    *,
    force: bool = False,
    inputs: Iterable[PathLike] = (),
) -> None:
    """Write one output. `inputs` are the files it is made from, besides those that were noted."""
    write_files({Path(path): (content, kind)}, force=force, inputs=inputs)


def write_files(
    files: Mapping[Path, tuple[str | bytes, Kind]],
    *,
    force: bool = False,
    inputs: Iterable[PathLike] = (),
) -> None:
    """Write outputs that belong together: if one is refused, none is written."""
    inputs, contents, earlier = tuple(inputs), {}, []
    for path, (content, kind) in files.items():
        signed = kind.signed(content.encode() if isinstance(content, str) else content)
        target = check_output(path, kind, force=force, inputs=inputs, content=signed)
        contents[target] = signed
        if not (kind.is_editable or force):
            earlier.append(target)
    replace_whole(contents, keep=earlier)


def replace_whole(
    contents: Mapping[Path, bytes], keep: Iterable[Path] = (), remove: Iterable[Path] = ()
) -> None:
    """The write itself, without the rule. No file changes until all of them are on the disk.

    Earlier files among `keep` get numbered names. Those to `remove` go before the new ones come.
    """
    scratches: dict[Path, Path] = {}
    try:
        for target, content in contents.items():
            with explained(target):
                scratches[target] = _new_scratch(target)
                with scratches[target].open("xb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
        for path in remove:
            with explained(path):
                path.unlink(missing_ok=True)
        for target, scratch in scratches.items():
            with explained(target):
                if kept := move_into_place(scratch, target, keep_earlier=target in keep):
                    logger.info("The earlier %s is kept as %s.", target, kept)
    finally:
        for scratch in scratches.values():
            with suppress(OSError):
                scratch.unlink()


def _new_scratch(target: Path) -> Path:
    """A name beside the target. What a killed run left for the same target is removed."""
    target.parent.mkdir(parents=True, exist_ok=True)
    stem = SCRATCH_PREFIX + hashlib.sha256(os.fsencode(target.name)).hexdigest()[:12]
    for left in target.parent.glob(f"{stem}-*"):
        left.unlink(missing_ok=True)
    return target.with_name(f"{stem}-{os.urandom(4).hex()}")


def move_into_place(finished: Path, target: Path, keep_earlier: bool = False) -> Path | None:
    """Give a synced file the target's name and permissions. Returns where the earlier is kept."""
    with suppress(OSError):
        shutil.copymode(target, finished)
    is_kept = keep_earlier and target.exists() and target.stat().st_size
    kept = target.rename(numbered(target)) if is_kept else None
    finished.replace(target)
    return kept


def numbered(output: Path) -> Path:
    """The first free name for an earlier output or an unfinished run."""
    names = (output.with_stem(f"{output.stem}.{number}") for number in itertools.count(1))
    return next(
        name
        for name in names
        if not (os.path.lexists(name) or os.path.lexists(f"{name}{UNFINISHED_SUFFIX}"))
    )
