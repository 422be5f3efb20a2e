"""Distances from the optimum, and a logarithmic scale that has room for zero."""

from math import floor, log10

import numpy as np
from numpy.typing import ArrayLike

from engine.population import Array
from gui.views.axis import extremes, padded


@np.errstate(over="ignore")
def gaps(fitness: ArrayLike, optimum: float, maximizes: bool) -> Array:
    return np.subtract(optimum, fitness) * (1 if maximizes else -1)


class Logarithms:
    """A scale for these values. Zero has no logarithm, so it lies on a floor under the others."""

    def __init__(self, values: Array) -> None:
        self.has_zero = bool((values <= 0).any())
        smallest = np.min(values, where=values > 0, initial=1.0)
        self.floor = 10.0 ** max(-300, floor(log10(smallest)) - 1)
        low, high = extremes(self.of(values))
        self.span = padded(low, np.fmax(high, low + 2))

    def of(self, values: Array) -> Array:
        return np.log10(values.clip(self.floor, 1e300))
