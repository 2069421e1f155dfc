"""Keeps the user's folders, whose names often hold their own, out of what they pass on."""

import os
import re
from pathlib import Path

# A path that leaves the working folder: absolute, from a home, or through a parent.
_START = re.compile(r"(?<![^\s'\"(\[=,])(?:[A-Za-z]:|~[\w.-]*|\.\.)?[/\\](?=[^\s/\\])")
_FOLDERS = re.compile(r"(?:[^\s/\\'\"]+[/\\])*")


def shown_path(path: str | os.PathLike[str]) -> str:
    """A file within the working folder by its relative path, and any other by its name alone."""
    file, here = Path(os.path.normpath(Path(path).absolute())), Path.cwd()
    is_above_home = here in Path.home().parents
    if file.is_relative_to(here) and not is_above_home:
        return file.relative_to(here).as_posix()
    return file.name


def without_folders(message: str) -> str:
    """A message with only the file's name in place of each path that leaves the working folder."""
    kept, position = [], 0
    while start := _START.search(message, position):
        end = start.end()
        # Only the disk can tell that a space is part of a folder's name.
        for slash in re.compile(r"[/\\]").finditer(message, end):
            # Unlike Path.is_dir, this takes a name that is too long for no folder.
            if not os.path.isdir(message[start.start() : slash.end()]):  # noqa: PTH112
                break
            end = slash.end()
        end = _FOLDERS.match(message, end).end()  # type: ignore[union-attr]
        is_path = end > start.end() or len(start[0]) > 1
        kept.append(message[position : start.start() if is_path else end])
        position = end
    return "".join([*kept, message[position:]])
