"""Minima of chi2 with windows among the data, whose edges no search by slopes sees coming.

The true value within each window becomes one more parameter, between bounds, which the prediction
must meet as closely as the edge is sharp. Every term is then smooth.
"""

import numpy as np

from ewfit.arrays import Floats, Integers
from ewfit.compiled.pipeline import Pipeline
from ewfit.fit.chi2.surface import SearchEnds, Surface
from ewfit.fit.chi2.terms import Terms, subtract_rows
from ewfit.inputs.data import Data
from ewfit.stats.family.least_squares import OUTCOME, Search, least_squares

# The bounds lie so many of an edge's widths inside it, where it adds 0.0005 to chi2.
MARGIN = 3.5


class Windows:
    """For a surface that has some. `indices` are their places among its terms."""

    def __init__(self, surface: Surface) -> None:
        data, predictor = surface.problem.data, surface.predictor
        self.indices = np.flatnonzero([each.is_window for each in data])
        self.half_widths = np.array([x.flat_error - MARGIN * x.error for x in data if x.is_window])
        edges = tuple(x.with_errors(x.error, x.error, 0.0) if x.is_window else x for x in data)
        terms = Terms(Data(edges, data.correlated_pairs), surface.prior)

        count, first_free = len(self.indices), surface.pipeline.rows
        self.offset_rows, moved = first_free + np.arange(2 * count).reshape(2, count)
        expected = np.array(surface.expected_rows)
        offsets = np.column_stack([expected[self.indices], self.offset_rows, moved])
        expected[self.indices] = moved
        value_rows = surface.rows[len(surface.names) :].tolist()
        self.pipeline = Pipeline(
            [
                *predictor.stages,
                subtract_rows(offsets, np.ones((count, 2))),
                *terms.stages(expected.tolist(), value_rows, surface.first_term),
            ],
            first_free + 2 * count,
            surface.pipeline.constants,
        )

    def descend(self, surface: Surface, inputs: Floats, free: Integers) -> SearchEnds:
        """As `Surface.descend`, without curvatures."""
        (count, columns), widths = inputs.shape, self.half_widths
        size = len(surface.names)
        values = inputs[:, size:] if columns > size else surface.terms.values
        offsets = np.nan_to_num(surface.expected(inputs) - values)[:, self.indices]
        axes = np.column_stack([surface.lower, surface.upper, surface.scales, surface.is_curved])
        search = Search(
            self.pipeline.program,
            self.pipeline.new_table(),
            np.append(surface.rows[:columns], self.offset_rows),
            surface.first_term,
            len(surface.terms),
            np.append(free, columns + np.arange(len(widths))),
            np.vstack([axes[free], np.outer(widths, [-1, 1, 1, 0])]),
            np.ascontiguousarray(np.hstack([inputs, offsets.clip(-widths, widths)])),
            np.empty((count, OUTCOME + 1)),
            np.zeros((0, 0, 0)),
        )
        least_squares(search)
        ends = search.inputs[:, :columns].copy()
        return SearchEnds(ends, surface.chi2(ends), search.state[:, OUTCOME], search.curvatures)
