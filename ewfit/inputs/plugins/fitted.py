"""This user's record of the plug-ins that they have fitted, which a result may run again."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from ewfit.errors import InputError
from ewfit.files.writing import replace_whole


def record_folder(digest: str) -> Path:
    root = os.environ.get("EWFIT_STATE_DIR") or platformdirs.user_state_dir("ewfit")
    return Path(root, "plugins", digest)


def file_digest(path: Path) -> str | None:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return None


@dataclass(frozen=True)
class PluginRecord:
    """Where a plug-in was, and the hashes of the modules that it imported, by relative path."""

    path: Path
    modules: Mapping[str, str | None]

    def changed_modules(self, path: Path) -> list[str]:
        """For the plug-in's file at `path`, which may be a new place."""
        return [
            name for name, old in self.modules.items() if file_digest(path.parent / name) != old
        ]


def remember(digest: str, path: Path, modules: Iterable[Path]) -> None:
    """Each entry is a file of its own, so runs need no lock. Without one, --plugin still works."""
    hashes = {each.relative_to(path.parent).as_posix(): file_digest(each) for each in modules}
    content = json.dumps({"path": str(path), "modules": hashes}, sort_keys=True).encode()
    entry = record_folder(digest) / f"{hashlib.sha256(content).hexdigest()[:16]}.json"
    with suppress(InputError, OSError):
        if not entry.exists():
            replace_whole({entry: content})


def remembered(digest: str) -> list[PluginRecord]:
    found = []
    for entry in sorted(record_folder(digest).glob("*.json")):
        with suppress(OSError, ValueError, LookupError, TypeError):
            stored = json.loads(entry.read_bytes())
            found.append(PluginRecord(Path(stored["path"]), dict(stored["modules"])))
    return found
