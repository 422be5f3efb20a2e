"""Populations as arrays. The first axis is always the run, the second the individual."""

from functools import lru_cache
from operator import itemgetter
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


class Population(dict[str, Array]):
    """Genes, plus named arrays with an entry per individual. Never changed once it is made.

    genes: (runs, individuals, ...), laid out as the encoding likes.
    score: (runs, individuals). Higher is always better: it is the fitness, negated if that is a
        cost, and minus infinity where the fitness is not a finite number.
    steps: (runs, individuals, genes), only where mutation adapts itself.
    """

    __slots__ = ()

    genes = cast(Array, property(itemgetter("genes")))
    score = cast(Array, property(itemgetter("score")))

    @property
    def size(self) -> int:
        return int(self["score"].shape[1])

    def take(self, chosen: Array) -> "Population":
        """The individuals at `chosen`, which is (runs, count)."""
        rows, taken = _rows(chosen, self.size), Population()
        for name, array in self.items():
            end_to_end = array[0] if len(array) == 1 else array.reshape(-1, *array.shape[2:])
            taken[name] = end_to_end.take(rows, 0)
        return taken

    def first(self, count: int) -> "Population":
        first = Population()
        for name, array in self.items():
            first[name] = array[:, :count]
        return first

    def of(self, runs: Array) -> "Population":
        return Population({name: array[runs] for name, array in self.items()})

    def regroup(self, runs: int) -> "Population":
        """The same individuals, dealt in order into another number of runs."""
        return Population({name: a.reshape(runs, -1, *a.shape[2:]) for name, a in self.items()})

    def join(self, others: "Population") -> "Population":
        joined = Population()
        for name, array in self.items():
            joined[name] = np.concatenate((array, others[name]), 1)
        return joined


def stack(populations: list[Population]) -> dict[str, Array]:
    """The arrays of several generations, each with a new first axis for the generation."""
    return {name: np.array([each[name] for each in populations]) for name in populations[0]}


def pick(values: Array, chosen: Array) -> Array:
    """From each row of `values` (rows, size), its entries at `chosen` (rows, ...)."""
    return values.take(_rows(chosen, values.shape[1]))


def fittest(score: Array, count: int) -> Array:
    """The places (runs, count) of the highest scores, best first. Ties go to the earlier."""
    if count == 1:
        return score.argmax(axis=1, keepdims=True)
    return (-score[:, : None if count else 0]).argsort(axis=1, kind="stable")[:, :count]


def compact(values: Array) -> Array:
    """A value for each variable, or just one if they are all the same, which is quicker to use."""
    return values[0, ...] if (values == values[0]).all() else values


def starts(rows: int, size: int) -> Array:
    """Where each row begins, as a column, when rows of this size are laid end to end."""
    return np.arange(0, rows * size, size)[:, None]


def _rows(chosen: Array, size: int) -> Array:
    """Places within each run, as places in all the runs laid end to end."""
    return chosen if len(chosen) == 1 else chosen + _starts(chosen.shape, size)


@lru_cache(maxsize=16)
def _starts(shape: tuple[int, ...], size: int) -> Array:
    # Spelled out in full, because numpy broadcasts slowly along short rows.
    return np.arange(0, shape[0] * size, size).repeat(np.prod(shape[1:], dtype=int)).reshape(shape)
