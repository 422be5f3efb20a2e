"""What stands between the best so far and the optimum: the grid, a valley, a plateau or a cliff."""

from typing import NamedTuple

import numpy as np

from engine.analysis.landscape import affordable_points
from engine.encodings import bits
from engine.encodings.binary import BitString
from engine.operators.evaluation import true_score
from engine.operators.stage import Setup
from engine.population import Array
from engine.problems.base import NumericProblem
from engine.progress import Progress

_AT_ONCE = 2**15
_CLIMBS, _DIRECTIONS = 400, 64
_LONGEST_SEARCHED = 3000  # bits; there are as many neighbours, each as long


class Summit(NamedTuple):
    score: float
    is_level: bool  # whether the ground about it is as high


def best_on_grid(setup: Setup, progress: Progress) -> float | None:
    """The best score of any chromosome, if they are few enough to try them all."""
    problem, length = setup.problem, setup.genome.length
    assert isinstance(problem, NumericProblem)
    if length > 22 or 2**length > 5 * affordable_points(problem):
        return None
    best = -np.inf
    for start in range(0, 2**length, _AT_ONCE):
        progress(start / 2**length)
        wholes = np.arange(start, min(start + _AT_ONCE, 2**length), dtype=np.uint64)
        best = max(best, true_score(wholes[:, None] << np.uint64(64 - length), setup).max())
    return float(best)


def neighbours(chromosome: Array, setup: Setup) -> Array | None:
    """The scores of all the chromosomes that are one flip away, unless they are too many."""
    length = setup.genome.length
    if length > _LONGEST_SEARCHED or not isinstance(setup.genome, BitString):
        return None
    loci = np.arange(length)
    return true_score(chromosome ^ bits.marks((length,), length, loci, loci), setup)


def summit(chromosome: Array, setup: Setup, progress: Progress) -> Summit | None:
    """Climb the function itself, in small steps. None, if the way is still going up at the end."""
    problem, genome = setup.problem, setup.genome
    assert isinstance(problem, NumericProblem)
    if len(genome.names) > 50:
        return None
    here, random = genome.decode(chromosome), np.random.default_rng(0)
    height, is_level = float(problem.score(problem.evaluate(here[None]))[0]), None
    axes = np.vstack((np.eye(len(here)), -np.eye(len(here))))
    stride = longest = 0.002
    for climb in range(_CLIMBS):
        progress(climb / _CLIMBS)
        ways = np.vstack((axes, random.uniform(-1, 1, (_DIRECTIONS, len(here)))))
        trials = (here + stride * ways * (genome.high - genome.low)).clip(genome.low, genome.high)
        heights = problem.score(problem.evaluate(trials))
        if is_level is None:
            is_level = bool((heights[: len(axes)] == height).mean() > 0.5)
        if heights.max() > height:
            here, height = trials[heights.argmax()], float(heights.max())
            stride = min(2 * stride, longest)
        elif (stride := stride / 4) < 1e-9:
            return Summit(height, is_level)
    return None
