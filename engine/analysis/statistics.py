"""The log: a row of statistics for every generation of every run."""

from collections.abc import Sequence

import numpy as np

from engine.operators.stage import Generation, Setup
from engine.population import Array

# Fitness is in the problem's own terms, and NaN where no individual was valid.
ROW = np.dtype(
    [
        ("generation", np.int64),
        ("evaluations", np.int64),  # so far
        ("best", float),
        ("mean", float),
        ("worst", float),
        ("std", float),
        ("best_so_far", float),
        ("diversity", float),
        ("invalid", np.int64),  # evaluations so far that gave no finite fitness
        ("stall", np.int64),  # generations since the best so far improved
        ("moves", np.int64),  # of local search, so far
    ]
)


class Log:
    """Rows (generations, runs) that are only ever added to, so a view of them never changes."""

    def __init__(self, runs: int) -> None:
        self._rows = np.zeros((1, runs), ROW)
        self._rows["generation"] = self._rows["stall"] = -1  # a row before the first
        self._rows["best_so_far"] = np.nan
        self._count = 1

    @property
    def rows(self) -> Array:
        return self._rows[1 : self._count]

    @property
    def last(self) -> Array:
        return self._rows[self._count - 1]

    def extend(self, rows: Array) -> None:
        end = self._count + len(rows)
        if end > len(self._rows):
            roomier = np.empty((2 * end, rows.shape[1]), ROW)
            roomier[: self._count] = self._rows[: self._count]
            self._rows = roomier
        self._rows[self._count : end] = rows
        self._count = end


@np.errstate(all="ignore")
def summarize(
    generations: Sequence[Generation], stacked: dict[str, Array], before: Array, setup: Setup
) -> Array:
    """The rows (generations, runs) that follow `before`, for these generations, shelved."""
    best, mean, worst, deviation = describe(stacked["score"])
    rows = _tally(generations, best, stacked["brood"], before, setup)
    fitness = setup.problem.fitness(np.array([best, mean, worst]))
    rows["best"], rows["mean"], rows["worst"] = fitness
    rows["std"] = deviation
    rows["diversity"] = setup.genome.diversity(stacked["genes"])
    return rows


def tally(generations: Sequence[Generation], before: Array, setup: Setup) -> Array:
    """The same rows with only the best so far and the counts, which is all an experiment needs."""
    score = np.array([generation.population.score for generation in generations])
    born = np.array([generation.children.score for generation in generations])
    return _tally(generations, score.max(axis=-1), born, before, setup)


def _tally(
    generations: Sequence[Generation], best: Array, born: Array, before: Array, setup: Setup
) -> Array:
    # A child counts toward the best so far even if it does not survive.
    record = setup.problem.score(before["best_so_far"])
    records = np.maximum.accumulate([record, *np.maximum(best, born.max(axis=-1))])
    numbers = before["generation"] + np.arange(1, len(best) + 1)[:, None]
    improved_at = np.where(
        records[1:] > records[:-1], numbers, before["generation"] - before["stall"]
    )
    invalid = born == -np.inf
    if setup.kept:
        invalid &= ~np.array([generation.spared for generation in generations])

    rows = np.zeros(best.shape, ROW)
    rows["generation"] = numbers
    rows["best_so_far"] = setup.problem.fitness(records[1:])
    rows["stall"] = numbers - np.maximum.accumulate(improved_at)
    rows["invalid"] = before["invalid"] + _count(invalid).cumsum(axis=0)
    for name in ("evaluations", "moves"):
        counts = np.array([getattr(generation, name) for generation in generations])
        rows[name] = before[name] + counts.reshape(len(rows), -1).cumsum(axis=0)
    return rows


def _count(flags: Array) -> Array:
    return flags.sum(axis=-1) if flags.any() else np.zeros(flags.shape[:-1], int)


def describe(score: Array) -> tuple[Array, Array, Array, Array]:
    """The best, mean, worst and standard deviation of the valid scores along the last axis."""
    invalid = score == -np.inf
    count = score.shape[-1] - _count(invalid)
    best = score.max(axis=-1)
    values = np.where(invalid, np.inf, score)
    worst = values.min(axis=-1)
    # Scaling by a power of two is exact, and keeps huge values from overflowing when squared.
    unit = np.ldexp(1.0, np.frexp(np.maximum(best, -worst))[1] - 1)
    values /= unit[..., None]
    values[invalid] = 0
    mean = (values.sum(axis=-1) / count).clip(worst / unit, best / unit)
    values -= mean[..., None]
    values[invalid] = 0
    values *= values
    return best, mean * unit, worst, np.sqrt(values.sum(axis=-1) / count) * unit
