"""Samples of a problem's fitness, to draw its landscape from."""

from collections.abc import Mapping

import numpy as np

from engine.population import Array
from engine.problems.base import NumericProblem

_OPERATIONS = 4_000_000  # for one picture, so that a costly problem is drawn coarsely, not slowly


def affordable_points(problem: NumericProblem) -> int:
    return max(16, _OPERATIONS // problem.effort)


@np.errstate(all="ignore")
def section(problem: NumericProblem, through: Array, varied: Mapping[int, Array]) -> Array:
    """The fitness where some variables are varied, and the rest are as in the point `through`.

    The varied values, given by the variable's column, are broadcast together. Invalid is NaN.
    """
    points = np.empty((*np.broadcast(0, *varied.values()).shape, len(through)))
    points[:] = through
    for column, values in varied.items():
        points[..., column] = values
    fitness = problem.approximate(points)
    return np.where(np.isfinite(fitness), fitness, np.nan)
