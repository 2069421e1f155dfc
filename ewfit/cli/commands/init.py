"""Copy the shipped configs, data and colliders, for editing.

A file that already exists is left as it is.
"""

import argparse
import json
from pathlib import Path

from ewfit.cli.output import DONE
from ewfit.files.writing import explained, replace_whole, writable
from ewfit.report.typesetting.escaping import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", default=Path(), type=Path, metavar="DIR", help="default: here"
    )
    parser.add_argument("--json", action="store_true", help="list the files as one JSON document")


def run(arguments: argparse.Namespace) -> int:
    from ewfit.inputs.shipped import COLLIDER_FOLDER, CONFIG_FOLDER, DATA_FOLDER

    files: dict[str, list[str]] = {"written": [], "unchanged": [], "edited": []}
    for shipped in (CONFIG_FOLDER, DATA_FOLDER, COLLIDER_FOLDER):
        for source in sorted(shipped.rglob("*")):
            if source.is_file() and "__pycache__" not in source.parts:
                copy = arguments.folder.expanduser() / source.relative_to(shipped.parent)
                files[copy_once(source.read_bytes(), copy)].append(str(copy))

    if arguments.json:
        print(json.dumps(files, indent=2))
        return DONE
    configs, data, colliders = (
        printable(str(arguments.folder / name)) for name in ("configs", "data", "colliders")
    )
    print(f"Copied {len(files['written'])} files to {configs}, {data} and {colliders}.")
    if files["unchanged"]:
        print(f"{len(files['unchanged'])} were already there.")
    for path in files["edited"]:
        print(f"Kept your {printable(path)}, which differs from the shipped file.")
    return DONE


def copy_once(content: bytes, path: Path) -> str:
    with explained(path):
        if path.exists():
            return "unchanged" if path.read_bytes() == content else "edited"
    replace_whole({writable(path): content})
    return "written"
