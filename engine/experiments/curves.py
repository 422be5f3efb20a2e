"""Each run's best so far, at chosen counts of evaluations or of generations."""

from math import ceil, log10

import numpy as np

from engine.batch import Leg
from engine.population import Array
from engine.problems.base import Problem

_MARKS_PER_DECADE = 64


def marks_between(first: int, last: int) -> Array:
    """Counts that rise by 3.7% a time, until they reach `last`. A longer list starts the same."""
    count = 2 + ceil(_MARKS_PER_DECADE * log10(max(1, last / first)))
    marks = np.unique(np.rint(first * 10 ** (np.arange(count) / _MARKS_PER_DECADE)).astype(int))
    return marks[: marks.searchsorted(last) + 1]


class Tracing:
    """Follows the first few runs of a batch. `clock` is the column of the log that marks count."""

    def __init__(self, runs: int, marks: Array, clock: str, problem: Problem) -> None:
        self._marks, self._clock, self._problem = marks, clock, problem
        self._score = np.full((runs, len(marks) + 1), -np.inf)  # the last is for what comes later

    def follow(self, leg: Leg) -> None:
        count = int(leg.runs.searchsorted(len(self._score)))
        rows = leg.rows[:, :count]
        places = self._marks.searchsorted(rows[self._clock])
        places += leg.runs[:count] * self._score.shape[1]
        score = self._problem.score(rows["best_so_far"])
        np.maximum.at(self._score.reshape(-1), places.ravel(), score.ravel())

    def curves(self) -> Array:
        """Fitness (runs, marks). A run that has stopped stays as it ended."""
        return self._problem.fitness(np.maximum.accumulate(self._score[:, :-1], axis=1))


def quartiles(curves: Array, problem: Problem) -> Array:
    """The lower quartile, the median and the upper one (3, marks). Invalid runs rank last."""
    with np.errstate(invalid="ignore", over="ignore"):
        score = np.quantile(problem.score(curves), [0.25, 0.5, 0.75], axis=0)
    return problem.fitness(score)
