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
    problem = setup.problem
    score, born = stacked["score"], stacked["brood"]
    evaluations = np.array([generation.evaluations for generation in generations])
    best, mean, worst, deviation = _describe(score)

    # A child counts toward the best so far even if it does not survive.
    record = problem.score(before["best_so_far"])
    records = np.maximum.accumulate([record, *np.maximum(best, born.max(axis=-1))])
    numbers = before["generation"] + np.arange(1, len(score) + 1)[:, None]
    improved_at = np.where(
        records[1:] > records[:-1], numbers, before["generation"] - before["stall"]
    )

    rows = np.empty(best.shape, ROW)
    rows["generation"] = numbers
    rows["evaluations"] = before["evaluations"] + evaluations.reshape(len(rows), -1).cumsum(axis=0)
    rows["best"], rows["mean"], rows["worst"], rows["best_so_far"] = problem.fitness(
        np.array([best, mean, worst, records[1:]])
    )
    rows["std"] = deviation
    rows["diversity"] = setup.genome.diversity(stacked["genes"])
    invalid = born == -np.inf
    if setup.kept:
        invalid &= ~np.array([generation.spared for generation in generations])
    rows["invalid"] = before["invalid"] + _count(invalid).cumsum(axis=0)
    moves = np.array([generation.moves for generation in generations]).reshape(len(rows), -1)
    rows["moves"] = before["moves"] + moves.cumsum(axis=0)
    rows["stall"] = numbers - np.maximum.accumulate(improved_at)
    return rows


def _count(flags: Array) -> Array:
    return flags.sum(axis=-1) if flags.any() else np.zeros(flags.shape[:-1], int)


def _describe(score: Array) -> tuple[Array, Array, Array, Array]:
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
