"""A finished fit: its draws, its summary, and the problem that they answer."""

import functools
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ewfit.arrays import Floats
from ewfit.errors import InputError, unknown_name, warn
from ewfit.files.privacy import shown_path
from ewfit.fit.storage.draws import BURN_IN, POSTERIOR, SAMPLE_STATS
from ewfit.fit.summary.values import Summary
from ewfit.inputs.plugins.files import PluginFiles, naming_plugins
from ewfit.inputs.problem import Problem
from ewfit.physics.quantity import Quantity
from ewfit.stats.summaries.marginal_density import MarginalDensity, marginal_density

if TYPE_CHECKING:
    import pandas as pd

FRAME_COLUMNS = (
    *("mean", "sd", "unit", "median", "mode", "map_point", "ml_point"),
    *("central68", "central95", "hdi68", "hdi95"),
    *("r_hat", "ess", "ess_tail", "autocorrelation_time"),
)


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What `run` returns and `Result.open` reads. Draws are read only when they are asked for."""

    problem: Problem
    seed: int
    path: Path | None
    quantities: Mapping[str, Quantity]
    """The sampled parameters, then the stored observables."""
    ranges: Mapping[str, tuple[float, float]]
    """The bounds of each sampled parameter."""
    statistics: tuple[str, ...]
    read: Callable[[str, str], Floats]
    """Gives the draws of a group and a name."""
    summarise: Callable[["Result"], Summary]
    search_faults: tuple[str, ...] = ()
    """Why the search for modes may be incomplete. It is not stored, as the summary says so too."""

    @classmethod
    def open(cls, path: str | os.PathLike[str], plugin: PluginFiles = None) -> "Result":
        """Read a result file. This runs no plug-in.

        Analysing it runs one only if this user has fitted it, or names its file as `plugin`.
        """
        from ewfit.fit.storage.plugins import with_plugins_located
        from ewfit.fit.storage.reader import open_result

        with naming_plugins(plugin):
            reader, record = open_result(Path(path).expanduser())
        return cls(
            with_plugins_located(reader, record),
            record.seed,
            reader.path,
            record.quantities,
            record.ranges,
            record.statistics,
            functools.partial(reader.draws, record.problem.lengths),
            lambda _: record.summary,
        )

    def __repr__(self) -> str:
        return f"<Result of {self.problem.name}, {self.path or 'in memory'}>"

    def _repr_html_(self) -> str:
        return self.summary._repr_html_()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.quantities)

    @functools.cached_property
    def summary(self) -> Summary:
        return self.summarise(self)

    def quantity(self, name: str) -> Quantity:
        """Label, unit, description and reference."""
        if name in self.quantities:
            return self.quantities[name]
        if name in self.problem.fixed:
            raise InputError(
                f"{name} is fixed at {self.problem.fixed[name]:g} in this fit; "
                "give it a prior and run the fit again"
            )
        error = unknown_name("quantity", name, self.names)
        raise InputError(f"{error} (to store another observable, list it under [output])")

    def draws(self, name: str) -> Floats:
        """The kept draws of a quantity, as (chain, draw)."""
        return self.read(POSTERIOR, self.quantity(name).name)

    def burn_in(self, name: str) -> Floats:
        """The first steps of the burn-in, unthinned, as (chain, step)."""
        name, lengths = self.quantity(name).name, self.problem.lengths
        return self.read(BURN_IN, name) if lengths.burn_in else np.empty((lengths.chains, 0))

    def statistic(self, name: str) -> Floats:
        """`log_prior`, `log_likelihood`, `acceptance` or a latent variable, as (chain, draw)."""
        if name not in self.statistics:
            raise unknown_name("statistic", name, self.statistics)
        return self.read(SAMPLE_STATS, name)

    def check_draws(self) -> None:
        """Read every draw, so that a file which is damaged anywhere is refused."""
        for name in self.names:
            self.draws(name)
            self.burn_in(name)
        for name in self.statistics:
            self.statistic(name)

    def points(self, names: Iterable[str] | None = None, at_most: int | None = None) -> Floats:
        """Evenly spaced draws of all chains, as (point, name); by default of the parameters."""
        lengths = self.problem.lengths
        step = math.ceil(lengths.chains * lengths.draws / at_most) if at_most else 1
        names = self.ranges if names is None else names
        columns = [self.draws(name).ravel()[::step].copy() for name in names]
        count = math.ceil(lengths.chains * lengths.draws / step)
        return np.column_stack(columns) if columns else np.empty((count, 0))

    def bounds(self, name: str) -> tuple[float, float]:
        """The range of a parameter's prior. An observable has none: (-inf, inf)."""
        return self.ranges.get(self.quantity(name).name, (-math.inf, math.inf))

    def marginal_density(self, name: str) -> MarginalDensity:
        """A smooth estimate of the posterior density of one quantity."""
        return marginal_density(
            self.draws(name), *self.bounds(name), self.summary.quantities[name].ess
        )

    def warn_if_not_converged(self) -> None:
        if not self.summary.converged:
            name = shown_path(self.path) if self.path else self.problem.name
            warn(f"{name} has not converged: {self.summary.warnings[0]}")

    def to_frame(self, names: Sequence[str] | None = None) -> "pd.DataFrame":
        """The draws, indexed by chain and draw; by default of every quantity."""
        import pandas as pd

        sizes = [range(self.problem.lengths.chains), range(self.problem.lengths.draws)]
        index = pd.MultiIndex.from_product(sizes, names=["chain", "draw"])
        columns = {name: self.draws(name).ravel() for name in names or self.names}
        return pd.DataFrame(columns, index, copy=False)

    def summary_frame(self) -> "pd.DataFrame":
        """A row for each quantity."""
        import pandas as pd

        summary = self.summary
        rows = [
            vars(each) | {"map_point": summary.map_point[name], "ml_point": summary.ml_point[name]}
            for name, each in summary.quantities.items()
        ]
        index = pd.Index(list(summary.quantities), name="quantity")
        return pd.DataFrame(rows, index)[list(FRAME_COLUMNS)]

    def correlation(self, names: Sequence[str] | None = None) -> "pd.DataFrame":
        """The posterior correlations; by default of the parameters."""
        import pandas as pd

        chosen = [self.quantity(name).name for name in names or self.ranges]
        return pd.DataFrame(self.summary.correlation).loc[chosen, chosen]


ResultOrFile = Result | str | os.PathLike[str]


def opened(source: ResultOrFile) -> Result:
    return source if isinstance(source, Result) else Result.open(source)
