"""The structure of a Markov chain on finitely many states, and the jumps between modes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components, shortest_path

from ewfit.arrays import Floats, Integers
from ewfit.errors import InputError

ROW_SUM_TOLERANCE = 1e-8


class MarkovChain:
    """A finite chain, in which ``transitions[i, j]`` is the probability of a step from i to j."""

    def __init__(self, transitions: ArrayLike) -> None:
        matrix = np.array(transitions, float)
        if matrix.ndim != 2 or not 0 < len(matrix) == matrix.shape[1]:
            raise InputError(f"a transition matrix must be square, not of shape {matrix.shape}")
        for state, row in enumerate(matrix):
            if not ((row >= 0).all() and abs(row.sum() - 1) < ROW_SUM_TOLERANCE):
                raise InputError(
                    f"row {state} of the transition matrix must hold probabilities that sum to 1; "
                    f"its sum is {row.sum():.10g} and its smallest entry {row.min():.10g}"
                )
        self.transitions: Floats = matrix

    @cached_property
    def classes(self) -> list[list[int]]:
        """The groups of states that can reach each other, in the order of their first states."""
        count, labels = connected_components(self.transitions > 0, connection="strong")
        return sorted(np.flatnonzero(labels == label).tolist() for label in range(count))

    @property
    def is_irreducible(self) -> bool:
        """Whether every state can reach every other."""
        return len(self.classes) == 1

    @cached_property
    def recurrent_classes(self) -> list[list[int]]:
        """The classes that the chain never leaves."""
        return [
            states
            for states in self.classes
            if not np.delete(self.transitions[states], states, axis=1).any()
        ]

    @property
    def recurrent(self) -> list[int]:
        """The states to which the chain is certain to return."""
        return sorted(state for states in self.recurrent_classes for state in states)

    @property
    def transient(self) -> list[int]:
        """The states that the chain leaves for good, sooner or later."""
        return sorted(set(range(len(self.transitions))) - set(self.recurrent))

    @cached_property
    def periods(self) -> list[int]:
        """For each state, the gcd of its return times; 0 if it cannot return."""
        periods = np.zeros(len(self.transitions), int)
        for states in self.classes:
            steps = self.transitions[np.ix_(states, states)] > 0
            depth = shortest_path(steps, unweighted=True, indices=0).astype(int)
            source, target = np.nonzero(steps)
            periods[states] = np.gcd.reduce(depth[source] + 1 - depth[target])
        return periods.tolist()

    @property
    def period(self) -> int:
        """The period of the chain's long-run behaviour: 1 if it is aperiodic."""
        return int(np.lcm.reduce([self.periods[state] for state in self.recurrent]))

    @cached_property
    def stationary_distributions(self) -> Floats:
        """A row for each recurrent class. Every stationary distribution is a mixture of these."""
        distributions = np.zeros((len(self.recurrent_classes), len(self.transitions)))
        for row, states in zip(distributions, self.recurrent_classes, strict=True):
            row[states] = solve_balance(self.transitions[np.ix_(states, states)])
        return distributions

    @property
    def stationary_distribution(self) -> Floats:
        """The stationary distribution, if there is only one."""
        if len(self.recurrent_classes) > 1:
            raise InputError(
                f"the chain has {len(self.recurrent_classes)} recurrent classes, so its stationary "
                "distribution is not unique; `stationary_distributions` has one for each"
            )
        return self.stationary_distributions[0]

    def is_reversible(self, tolerance: float = 1e-8) -> bool:
        """Detailed balance: whether the flows i → j and j → i agree, to a relative `tolerance`."""
        flow = self.stationary_distributions.sum(axis=0)[:, None] * self.transitions
        return bool(np.all(np.abs(flow - flow.T) <= tolerance * (flow + flow.T)))


def solve_balance(transitions: Floats) -> Floats:
    """The stationary distribution of an irreducible chain.

    State reduction (Grassmann, Taksar and Heyman, Oper. Res. 33, 1107) never subtracts, so it stays
    accurate where states barely communicate, as the modes of a posterior do.
    """
    reduced = transitions.copy()
    for last in range(len(reduced) - 1, 0, -1):
        reduced[:last, last] /= reduced[last, :last].sum()
        reduced[:last, :last] += np.outer(reduced[:last, last], reduced[last, :last])
    weights = np.ones(len(reduced))
    for state in range(1, len(reduced)):
        weights[state] = weights[:state] @ reduced[:state, state]
    return weights / weights.sum()


def count_transitions(labels: ArrayLike, states: int) -> Integers:
    """How often each state follows each, in labels given as (chain, draw)."""
    labels = np.array(labels, np.int64, ndmin=2)
    pairs = labels[:, :-1] * states + labels[:, 1:]
    return np.bincount(pairs.ravel(), minlength=states**2).reshape(states, states)


@dataclass(frozen=True)
class ModeJumps:
    """How the chains moved between the modes of a posterior."""

    counts: list[list[int]]
    """``counts[i][j]`` draws in mode i were followed by one in mode j."""
    communicate: bool
    """Whether the jumps that were seen lead from every visited mode to every other."""

    @property
    def total(self) -> int:
        """The number of jumps, in all chains together."""
        return int(np.sum(self.counts) - np.trace(self.counts))


def mode_jumps(labels: ArrayLike) -> ModeJumps:
    """The jumps among the modes that chains visit, from their numbers, given as (chain, draw)."""
    modes = np.unique(np.asarray(labels, np.int64)).tolist()
    counts = count_transitions(labels, modes[-1] + 1)
    # One more stay in each mode defines the rows of those that were never left or never entered.
    seen = counts[np.ix_(modes, modes)] + np.eye(len(modes))
    chain = MarkovChain(seen / seen.sum(axis=1, keepdims=True))
    return ModeJumps(counts.tolist(), chain.is_irreducible)
