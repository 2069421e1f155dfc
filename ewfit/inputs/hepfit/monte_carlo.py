"""HEPfit's Monte Carlo file, as the entries of a config's ``[sampler]``."""

import difflib
from pathlib import Path

from ewfit.errors import InputError, Location, unknown_name, warn
from ewfit.files.writing import note_input
from ewfit.inputs.hepfit.model_file import KEYWORDS
from ewfit.inputs.hepfit.names import MODELS
from ewfit.inputs.hepfit.statements import Skipped, Statement, split_statements
from ewfit.inputs.parsing.text import Node, read_text
from ewfit.stats.chains import Lengths

# The keys that carry over, with HEPfit's defaults. Zero means one chain a process, and no seed.
DEFAULTS = {"NChains": 5, "Iterations": 100_000, "Seed": 0}
TEMPERING = "ParallelTempering"
USED_KEYS = (*DEFAULTS, TEMPERING)
# HEPfit seldom stores its chains, and runs many millions of steps. Past this, they are thinned.
MAX_STORED_DRAWS = 10**7


def sampler_entries(path: Path, skipped: list[Skipped]) -> dict[str, Node]:
    lines = used_lines(path, skipped)
    chains, steps, seed = (
        lines[key].count(1, "value") if key in lines else default
        for key, default in DEFAULTS.items()
    )
    chains = chains or Lengths.chains
    thin = max(1, -(-chains * steps // MAX_STORED_DRAWS))
    switch = lines[TEMPERING].word(1, "value").lower() if TEMPERING in lines else "false"
    if switch not in ("true", "false"):
        raise InputError(f"{TEMPERING} must be true or false", lines[TEMPERING].location)
    settings = [
        ("method", "tempered", TEMPERING, switch == "true"),
        ("chains", chains, "NChains", True),
        ("draws", steps // thin, "Iterations", True),
        ("thin", thin, "Iterations", thin > 1),
        ("seed", seed, "Seed", seed != 0),
    ]
    return {
        ours: Node(str(value), lines[key].location if key in lines else Location(str(path)))
        for ours, value, key, is_needed in settings
        if is_needed
    }


def used_lines(path: Path, skipped: list[Skipped]) -> dict[str, Statement]:
    """No other key can change the posterior, so any other is skipped, unless it is a slip."""
    lines: dict[str, Statement] = {}
    note_input(path)
    statements = list(split_statements(read_text(path), str(path)))
    if not statements:
        warn(f"{path} sets nothing, so HEPfit's defaults apply")
    for line in statements:
        key = line.keyword
        if key in KEYWORDS or key in MODELS:
            raise InputError(
                f"{key} belongs in a model file; name that first, then the Monte Carlo file",
                line.location,
            )
        if not (key.isascii() and key.isidentifier() and line.words[1:]):
            message = f"cannot read {key[:60]!r}; write a key and its value, such as NChains 4"
            raise InputError(message, line.location)
        if key in lines:
            message = f"{key} is also set on line {lines[key].location.line}; keep one of them"
            raise InputError(message, line.location)
        if key in USED_KEYS:
            lines[key] = line
        elif difflib.get_close_matches(key.lower(), map(str.lower, USED_KEYS), cutoff=0.8):
            raise unknown_name("Monte Carlo key", key, USED_KEYS, line.location)
        else:
            reason = "settings of HEPfit's own sampler, plots and output"
            skipped.append(Skipped(key, line.location, reason))
    return lines
