"""The GA's classical rival: Levenberg-Marquardt, which follows the slope of the squared error."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.population import Array
from engine.problems.base import Ranges

_NUDGE = 1e-6  # by which slopes are measured
_MOST_STEPS = 100
_EDGE = 1e-3  # of a range; any nearer to its end, a start would find no slope
_HOPELESS = 1e6  # stands for a residual that has overflowed


class Descent(NamedTuple):
    solution: Array
    evaluations: int


def descend(residuals: Callable[[Array], Array], ranges: Ranges, start: Array) -> Descent:
    """From a start, within ranges. `residuals` takes (count, parameters) to (count, readings).

    The method knows nothing of bounds, so it moves numbers that a logistic curve maps into them.
    """
    from scipy.optimize import least_squares
    from scipy.special import expit, logit

    low, high = np.array([*ranges.values()], float).T
    nudges = np.vstack((np.zeros(len(low)), _NUDGE * np.eye(len(low))))
    latest: dict[bytes, Array] = {}

    def around(free: Array) -> Array:
        """A point and its neighbours take hardly longer than the point alone."""
        if free.tobytes() not in latest:
            rows = residuals(low + (high - low) * expit(free + nudges))
            rows = np.nan_to_num(rows, nan=_HOPELESS).clip(-_HOPELESS, _HOPELESS)
            latest.clear()
            # SciPy wants at least as many residuals as parameters.
            latest[free.tobytes()] = np.pad(rows, ((0, 0), (0, max(0, len(low) - rows.shape[1]))))
        return latest[free.tobytes()]

    found = least_squares(
        lambda free: around(free)[0],
        logit(((start - low) / (high - low)).clip(_EDGE, 1 - _EDGE)),
        lambda free: (around(free)[1:] - around(free)[0]).T / _NUDGE,
        method="lm",
        x_scale=1,
        ftol=1e-6,
        max_nfev=_MOST_STEPS,
    )
    evaluations = found.nfev + len(low) * found.njev
    return Descent(low + (high - low) * expit(found.x), evaluations)
