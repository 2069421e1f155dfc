"""How the cost of reading data grows with their amount."""

import tempfile
import tracemalloc
from itertools import starmap
from pathlib import Path

from benchmarks.common import Ratio, cpu_seconds
from ewfit.inputs.config.editable import Config

# 500 rows, in correlated blocks of the size of a Higgs table. Ten times that is the limit.
USUAL_BLOCKS, BLOCK = 20, 25
FACTOR = 10
# Timing noise needs some room above the factor itself.
ALLOWED = 1.2 * FACTOR


def rows(block: int) -> list[str]:
    return [f"b{block}r{row}" for row in range(BLOCK)]


def correlations(row: int) -> str:
    return ",".join("1" if column == row else "0.05" for column in range(BLOCK))


def values(block: int) -> dict[str, str]:
    """By label. They all differ, as a copy of a row is refused."""
    return {label: f"1.{block:03}{row:02}" for row, label in enumerate(rows(block))}


def yaml_blocks(count: int) -> dict[str, str]:
    matrix = "".join(f"  - [{correlations(row)}]\n" for row in range(BLOCK))
    entry = "  - {{observable: mu_ggF_ZZ, label: {}, value: {}, error: 0.11}}\n"
    entries = ("".join(starmap(entry.format, values(block).items())) for block in range(count))
    return {
        f"{block}.yaml": f"measurements:\n{text}correlation:\n{matrix}"
        for block, text in enumerate(entries)
    }


def csv_table(count: int) -> dict[str, str]:
    every = (pair for block in range(count) for pair in values(block).items())
    lines = [f"mu_ggF_ZZ,{label},{value},0.11\n" for label, value in every]
    return {"table.csv": "observable,label,value,error\n" + "".join(lines)}


def cost(files: dict[str, str]) -> tuple[float, int]:
    """The CPU time and the peak memory of loading a config with these data."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        text = f"[parameters]\nmH = flat(120, 130)\n[data]\nsets = {', '.join(files)}"
        load = Config.from_text(text, folder=folder).problem
        seconds = min(cpu_seconds(load)[0] for _ in range(3))
        tracemalloc.start()
        load()
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    return seconds, peak


def measure() -> list[Ratio]:
    ratios = []
    for kind, files in (("correlated YAML files", yaml_blocks), ("a CSV table", csv_table)):
        usual, large = cost(files(USUAL_BLOCKS)), cost(files(FACTOR * USUAL_BLOCKS))
        ratios += [
            Ratio(f"{what} to read ten times the data, as {kind}", more / less, at_most=ALLOWED)
            for what, more, less in zip(("Time", "Memory"), large, usual, strict=True)
        ]
    return ratios
