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
    marks = np.rint(first * 10 ** (np.arange(count) / _MARKS_PER_DECADE)).astype(int)
    marks = marks[np.diff(marks, prepend=0) > 0]
    return marks[: marks.searchsorted(last) + 1]


class Tracing:
    """Follows a column of the log for a batch's first few runs. `clock` is what marks count."""

    def __init__(self, runs: int, marks: Array, clock: str, column: str = "best_so_far") -> None:
        self._marks, self._clock, self._column = marks, clock, column
        self._values = np.full((runs, len(marks) + 1), np.nan)  # the last is for what comes later
        self._is_read = np.zeros(self._values.shape, bool)

    def follow(self, leg: Leg) -> None:
        count = int(leg.runs.searchsorted(len(self._values)))
        rows = leg.rows[:, :count]
        places = self._marks.searchsorted(rows[self._clock])
        places += leg.runs[:count] * self._values.shape[1]
        is_last = np.diff(places, axis=0, append=-1) != 0  # before its mark
        self._values.put(places[is_last], rows[self._column][is_last])
        self._is_read.put(places[is_last], True)

    def curves(self) -> Array:
        """Fitness (runs, marks), as of the last generation that was complete at each."""
        latest = np.maximum.accumulate(self._is_read * np.arange(self._values.shape[1]), axis=1)
        return np.take_along_axis(self._values, latest[:, :-1], axis=1)


def quartiles(curves: Array, problem: Problem) -> Array:
    """The lower quartile, the median and the upper one (3, marks). Invalid runs rank last."""
    with np.errstate(invalid="ignore", over="ignore"):
        score = np.quantile(problem.score(curves), [0.25, 0.5, 0.75], axis=0)
    return problem.fitness(score)
