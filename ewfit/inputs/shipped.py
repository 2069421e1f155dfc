"""Where the shipped data sets, configs and colliders are, and how a name finds one."""

import logging
from pathlib import Path

from ewfit.errors import InputError, Location, unknown_name

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds the folders inside the package, and a checkout beside it.
_ROOT = _PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

DATA_FOLDER = _ROOT / "data"
CONFIG_FOLDER = _ROOT / "configs"
COLLIDER_FOLDER = _ROOT / "colliders"


def shipped_data() -> dict[str, Path]:
    """The shipped data files, by name."""
    return {path.stem: path for path in sorted(DATA_FOLDER.glob("*.yaml"))}


def shipped_configs() -> dict[str, Path]:
    """The shipped configs, by name."""
    return {path.stem: path for path in sorted(CONFIG_FOLDER.glob("*.cfg"))}


def shipped_colliders() -> dict[str, Path]:
    """The shipped collider files, by name."""
    return {path.stem: path for path in sorted(COLLIDER_FOLDER.glob("*.yaml"))}


def find_config(name: str | Path, folder: Path = Path(), location: Location | None = None) -> Path:
    """The file in `folder`, or else the shipped ``sm``, ``sm.cfg`` or ``configs/sm.cfg``."""
    path = user_path(name, folder)
    if is_file(path):
        return path
    if (shipped := _shipped(name, CONFIG_FOLDER, ".cfg")) is None:
        raise _not_found("config", name, path, shipped_configs(), location)
    return shipped


def find_data(name: str | Path, folder: Path = Path(), location: Location | None = None) -> Path:
    """The file of that name in `folder`, or else the data set of that name.

    The editable copy that ``ewfit init`` makes of a set is preferred to the shipped one.
    """
    path = user_path(name, folder)
    if is_file(path):
        return path
    if copy := _editable_copy(name, [folder, *_places(folder, DATA_FOLDER)], DATA_FOLDER):
        return copy
    if (shipped := _shipped(name, DATA_FOLDER, ".yaml")) is None:
        raise _not_found("data set", name, path, shipped_data(), location)
    return shipped


def find_collider_file(
    name: str | Path, folder: Path = Path(), location: Location | None = None
) -> Path:
    """As `find_data`, for a collider. The name of a shipped one may be in any letter case."""
    path = user_path(name, folder)
    if path.suffix and is_file(path):
        return path
    known = shipped_colliders()
    name = str(name).lower() if str(name).lower() in known else name
    # A file that merely has a shipped collider's name, such as ilc.yaml, is more likely data.
    places = [folder] * (name not in known) + _places(folder, COLLIDER_FOLDER)
    if copy := _editable_copy(name, places, COLLIDER_FOLDER):
        return copy
    if (shipped := _shipped(name, COLLIDER_FOLDER, ".yaml")) is None:
        raise _not_found("collider", name, path, known, location)
    return shipped


def _places(folder: Path, shipped: Path) -> list[Path]:
    """Where ``ewfit init`` has put its copies, seen from its folder or from its configs."""
    return [folder / shipped.name, folder.resolve().parent / shipped.name]


def _editable_copy(name: str | Path, places: list[Path], shipped: Path) -> Path | None:
    for place in places if Path(name).name == str(name) else ():
        if is_file(copy := place / f"{name}.yaml") and place.resolve() != shipped:
            original = shipped / copy.name
            if is_file(original) and not _same_content(original, copy):
                logging.getLogger(__name__).info(f"{name} is read from its edited copy, {copy}")
            return copy
    return None


def user_path(name: str | Path, folder: Path) -> Path:
    """A path as written in a file in `folder`, perhaps on Windows."""
    text = str(name).replace("\\", "/")
    return Path.home() / text[2:] if text.startswith("~/") else folder / text


def is_file(path: Path) -> bool:
    """False also for a name that no file can have."""
    try:
        return path.is_file()
    except OSError:
        return False


def _same_content(first: Path, second: Path) -> bool:
    sizes_agree = first.stat().st_size == second.stat().st_size
    return sizes_agree and first.read_bytes() == second.read_bytes()


def _shipped(name: str | Path, folder: Path, suffix: str) -> Path | None:
    # Any other folder is the user's own, where a missing file must not pass unnoticed.
    written = user_path(name, Path())
    path = folder / (written.name.removesuffix(suffix) + suffix)
    return path if written.parent in (Path(), Path(folder.name)) and is_file(path) else None


def _not_found(
    kind: str, name: str | Path, path: Path, shipped: dict[str, Path], location: Location | None
) -> InputError:
    if Path(name).name == str(name) and not Path(name).suffix:
        return unknown_name(kind, str(name), shipped, location)
    try:
        beside = [each.name for each in path.parent.iterdir() if each.is_file()]
    except (OSError, ValueError):
        beside = []
    known = [*beside, *(each.name for each in shipped.values())]
    nearest = unknown_name(kind, path.name, known).message.rpartition("; ")[2]
    topic = "data" if kind == "data set" else f"{kind}s"
    remedy = nearest if nearest.endswith("?") else f"check the path, or see 'ewfit list {topic}'"
    return InputError(f"the {kind} {str(path)!r} is not a file that exists; {remedy}", location)
