"""How the cost of reading data grows with their amount."""

import tempfile
import tracemalloc
from pathlib import Path

from benchmarks.common import Ratio, cpu_seconds
from ewfit.inputs.config.editable import Config

# As many as the largest shipped fit has, in correlated blocks of the size of a Higgs table.
USUAL_BLOCKS, BLOCK = 4, 25
FACTOR = 10
# Timing noise needs some room above the factor itself.
ALLOWED = 1.2 * FACTOR


def rows(block: int) -> list[str]:
    return [f"b{block}r{row}" for row in range(BLOCK)]


def correlations(row: int) -> str:
    return ",".join("1" if column == row else "0.05" for column in range(BLOCK))


def yaml_blocks(count: int) -> dict[str, str]:
    matrix = "".join(f"  - [{correlations(row)}]\n" for row in range(BLOCK))
    entry = "  - {{observable: mu_ggF_ZZ, label: {}, value: 1.02, error: 0.11}}\n"
    return {
        f"{block}.yaml": f"measurements:\n{''.join(map(entry.format, rows(block)))}"
        f"correlation:\n{matrix}"
        for block in range(count)
    }


def csv_table(count: int) -> dict[str, str]:
    lines = [f"mu_ggF_ZZ,{label},1.02,0.11\n" for block in range(count) for label in rows(block)]
    return {"table.csv": "observable,label,value,error\n" + "".join(lines)}


def cost(files: dict[str, str]) -> tuple[float, int]:
    """The CPU time and the peak memory of loading a config with these data."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        text = f"[parameters]\nmH = flat(120, 130)\n[data]\nsets = {', '.join(files)}"
        load = Config.from_text(text, folder=folder).problem
        seconds = min(cpu_seconds(load)[0] for _ in range(5))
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
