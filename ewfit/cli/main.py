"""Finds the command, runs it, and turns what goes wrong into a message and an exit status."""

import argparse
import difflib
import importlib
import io
import os
import pkgutil
import shlex
import subprocess
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from types import ModuleType

from ewfit.cli import commands
from ewfit.cli.messages import messages_on_stderr, say
from ewfit.cli.output import BAD_INPUT, DONE
from ewfit.errors import InputError, PluginNotNamed, unknown_name
from ewfit.files.writing import protecting_inputs
from ewfit.version import __version__

# What a shell reports for SIGINT and SIGPIPE.
INTERRUPTED, PIPE_CLOSED = 130, 141


def command_names() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]


def command_module(name: str) -> ModuleType:
    return importlib.import_module(f"{commands.__name__}.{name.replace('-', '_')}")


def command_parser(name: str) -> argparse.ArgumentParser:
    module = command_module(name)
    parser = argparse.ArgumentParser(
        prog=f"ewfit {name}",
        description=module.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    module.add_arguments(parser)
    if name == "calibrate" or "RESULT" in parser.format_usage():
        parser.add_argument(
            "--plugin",
            action="append",
            metavar="FILE",
            help="let a result run this plug-in, which you have not fitted (repeatable)",
        )
    return parser


def overview() -> str:
    """What ``ewfit --help`` prints."""
    lines = [
        "usage: ewfit CONFIG [options]         fit, for example: ewfit configs/sm.cfg",
        "       ewfit COMMAND [arguments]      see ewfit COMMAND --help",
        "       ewfit --version",
        "",
        "Bayesian global fit of electroweak precision data.",
        "",
        "commands:",
    ]
    for name in sorted(command_names(), key=lambda name: name != "run"):
        purpose = (command_module(name).__doc__ or "").partition("\n")[0]
        lines.append(f"  {name:<15}{purpose}")
    return "\n".join([*lines, "", "exit status: 0 done, 2 bad input, 3 not converged"])


def dispatch(words: list[str]) -> int:
    if not words:
        print(overview(), file=sys.stderr)
        return BAD_INPUT
    first, names = words[0], command_names()
    if first in ("-h", "--help", "--version"):
        print(f"ewfit {__version__}" if first == "--version" else overview())
        return DONE
    if first not in names:
        is_mistyped = difflib.get_close_matches(first.lower(), names, cutoff=0.75)
        if is_mistyped and not Path(first).suffix and not Path(first).is_file():
            raise unknown_name("command", first, names)
        words = ["run", *words]
    try:
        arguments = command_parser(words[0]).parse_intermixed_args(words[1:])
    except SystemExit as stop:  # argparse has printed the help, or what is wrong
        return BAD_INPUT if stop.code else DONE
    try:
        with plugins_named(getattr(arguments, "plugin", None)):
            return command_module(words[0]).run(arguments)
    except PluginNotNamed as error:
        raise InputError(f"{error.message}:\n  {with_plugin(words, error.file)}") from error


def plugins_named(files: list[str] | None) -> AbstractContextManager[None]:
    if not files:
        return nullcontext()
    from ewfit.inputs.plugins.files import naming_plugins

    return naming_plugins(files)


def with_plugin(words: list[str], file: Path | None) -> str:
    """The command line, with the file as it is reached from the working folder."""
    if file and file.is_relative_to(Path.cwd()):
        file = file.relative_to(Path.cwd())
    end = words.index("--") if "--" in words else len(words)
    words = ["ewfit", *words[:end], "--plugin", str(file or "FILE"), *words[end:]]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def main(words: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        with messages_on_stderr(), protecting_inputs():
            status = dispatch(list(sys.argv[1:] if words is None else words))
        sys.stdout.flush()
    except InputError as error:
        say(f"error: {error}")
        return BAD_INPUT
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except OSError as error:
        say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        say("interrupted")
        return INTERRUPTED
    return status
