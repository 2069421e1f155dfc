"""A linear regression in JAGS, which the tests and the benchmark compare ours with."""

import resource
import subprocess
import tempfile
from pathlib import Path

import numpy as np

MODEL = """model {
  for (i in 1:n) { y[i] ~ dnorm(inprod(x[i, ], beta), precision) }
  for (k in 1:p) { beta[k] ~ dnorm(0, 1.0E-5) }
  precision ~ dgamma(0.1, 0.001)
  variance <- 1 / precision
}"""


def regression_data() -> tuple[np.ndarray, np.ndarray]:
    """Thirty points, with two predictors that are far from centred."""
    rng = np.random.default_rng(5)
    predictors = rng.normal([5, -2], [1.5, 1], (30, 2))
    return predictors, rng.normal(1 + predictors @ [2, -0.5], 0.7)


def r_vector(values: np.ndarray) -> str:
    return f"c({', '.join(map(repr, values.ravel(order='F').tolist()))})"


def run_jags(
    predictors: np.ndarray, response: np.ndarray, draws: int, modules: str = "", write: bool = True
) -> tuple[float, np.ndarray | None]:
    """The CPU seconds of one chain and, if it writes them, its coefficients and variance."""
    design = np.column_stack([np.ones(len(response)), predictors])
    n, p = design.shape
    script = [
        *(f"load {module}" for module in modules.split()),
        *('model in "model.bug"', 'data in "data.R"', "compile, nchains(1)"),
        *('parameters in "seed.R"', "initialize", "update 2000"),
        *("monitor beta", "monitor variance", f"update {draws}"),
        *(["coda *"] if write else []),
    ]
    files = {
        "model.bug": MODEL,
        "data.R": f"n <- {n}\np <- {p}\ny <- {r_vector(response)}\n"
        f"x <- structure({r_vector(design)}, .Dim = c({n}, {p}))",
        "seed.R": '".RNG.name" <- "base::Mersenne-Twister"\n".RNG.seed" <- 1',
        "script": "\n".join(script),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text + "\n")
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(["jags", "script"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        if not write:
            return seconds, None
        return seconds, np.loadtxt(Path(folder, "CODAchain1.txt"))[:, 1].reshape(p + 1, draws)
