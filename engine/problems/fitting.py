"""Linear scaling: the slope and the intercept that bring a tree's values nearest to the target."""

from typing import NamedTuple

import numpy as np

from engine.population import Array


class Fits(NamedTuple):
    slopes: Array
    intercepts: Array
    errors: Array


class Fitter:
    """Least squares for many trees at once. A relative error is each miss over its target."""

    def __init__(self, target: Array, is_relative: bool, scaling: str, number: type) -> None:
        self._scaling, self._blur = scaling, np.finfo(number).eps
        # Fitting in a unit near the target's size keeps its squares from overflowing.
        self._unit = 1.0 if scaling == "none" else float(np.abs(target).max()) or 1.0
        target = target / self._unit
        self._weights: Array | None = (1 / target).astype(number) if is_relative else None
        goal, level = (
            (np.ones(len(target)), 1 / target) if is_relative else (target, 1 + 0 * target)
        )
        self._squares = float(np.sum(level * level))  # of what an intercept of 1 adds
        self._offset = float(np.sum(goal * level)) / self._squares if scaling == "linear" else 0.0
        self._goal: Array = (goal - self._offset * level).astype(number)
        self._error_unit = 1.0 if is_relative else self._unit

    @np.errstate(all="ignore")
    def fit(self, values: Array) -> Fits:
        """For values (trees, rows), which it overwrites."""
        slopes, means, weights = np.ones(len(values)), np.zeros(len(values)), self._weights
        if weights is not None:
            values *= weights
        if self._scaling == "linear":
            means = _dot(values, weights) / self._squares
            values -= means[:, None] if weights is None else means[:, None] * weights
        if self._scaling != "none":
            squares = _dot(values, values)
            slopes = _dot(values, self._goal) / squares
            # What is left of a constant is rounding, and no slope should fit that.
            slopes[squares <= self._blur * self._squares * means * means] = 0
            values *= slopes[:, None]
        values -= self._goal
        values *= values
        errors = np.sqrt(_dot(values, None).astype(float) / values.shape[1]) * self._error_unit
        return Fits(slopes * self._unit, (self._offset - slopes * means) * self._unit, errors)


def _dot(rows: Array, other: Array | None) -> Array:
    """Not by BLAS, whose last digits can depend on where an array happens to lie."""
    return np.add.reduce(rows if other is None else rows * other, axis=1)
