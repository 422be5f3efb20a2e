"""A long log reduced to what a screen can show, at a cost that does not grow with its length."""

from collections.abc import Sequence

import numpy as np

from engine.population import Array

_BUCKETS = 2048


class Outline:
    """The lowest and highest value of some columns, in buckets of consecutive generations."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = columns
        self._size = 1
        self._low = self._high = np.empty((len(columns), 0))

    def of(self, log: Array) -> tuple[Array, Array]:
        """Generations (points,) and values (columns, points), for a log that has only grown."""
        while len(log) > self._size * _BUCKETS:
            self._size *= 2
            self._low, self._high = _merge(np.fmin, self._low, 2), _merge(np.fmax, self._high, 2)
        rest = log[self._low.shape[1] * self._size :]
        values = np.array([rest[column] for column in self._columns])
        self._low = np.hstack((self._low, _merge(np.fmin, values, self._size)))
        self._high = np.hstack((self._high, _merge(np.fmax, values, self._size)))
        starts = np.arange(self._low.shape[1]) * self._size
        if self._size == 1:
            return starts, self._low
        # Down and up through each bucket, and then on to the very latest value.
        zigzag = np.stack((self._low, self._high), axis=-1).reshape(len(self._columns), -1)
        latest = [[log[column][-1]] for column in self._columns]
        return np.append(starts.repeat(2), len(log) - 1), np.hstack((zigzag, latest))


def _merge(extreme: np.ufunc, values: Array, size: int) -> Array:
    """The extreme of each complete group of `size` values."""
    groups = values.shape[1] // size
    return extreme.reduce(values[:, : groups * size].reshape(len(values), groups, size), axis=-1)
