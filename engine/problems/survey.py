"""The landscape of the user's Python code, for a window that must never wait for it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from threading import current_thread, main_thread
from time import perf_counter

import numpy as np

from engine.errors import InputError
from engine.population import Array
from engine.problems.child import Function
from engine.progress import StoppedError

_SURVEY_SECONDS = 0.5
_SURVEY_STEPS = {1: 4097, 2: 257}  # along each axis at the most, by the number of variables


@dataclass(eq=False)
class Survey:
    """The fitness on a grid, as fine as half a second allows."""

    bounds: Array  # (variables, 2)
    heights: Array | None = None  # (steps,) or (steps, steps)
    is_taken: bool = False
    was_refused: bool = False

    def take(self, measure: Callable[..., Array], is_allowed: bool) -> None:
        # Should the user agree later, it is for the engine's thread to try again, not the window's.
        if self.is_taken or (self.was_refused and current_thread() is main_thread()):
            return
        self.is_taken, self.was_refused = is_allowed, not is_allowed
        if is_allowed and len(self.bounds) in _SURVEY_STEPS:
            with suppress(InputError):
                self.heights = self._refine(measure)

    def _refine(self, measure: Callable[..., Array]) -> Array | None:
        """Each grid shows how fine a one there is still time for."""
        dimensions = len(self.bounds)
        measure(np.empty((0, dimensions)))  # starting the child is not the function's time
        heights, steps, deadline = None, 3, perf_counter() + _SURVEY_SECONDS
        with suppress(StoppedError):
            while heights is None or steps > 1.2 * len(heights):
                axes = (np.linspace(low, high, steps) for low, high in self.bounds)
                grid = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
                began = perf_counter()
                # The grace is for a misjudged grid, since to stop one costs the child its life.
                found = measure(grid, forgiving=True, seconds=deadline - began + _SURVEY_SECONDS)
                heights, now = np.where(np.isfinite(found), found, np.nan), perf_counter()
                growth = min(100, max(0, deadline - now) / (now - began))
                steps = min(_SURVEY_STEPS[dimensions], int(steps * growth ** (1 / dimensions)))
        return heights

    @np.errstate(all="ignore")
    def interpolate(self, solutions: Array) -> Array:
        """The mean of the corners of each solution's cell, weighted by their nearness."""
        if (heights := self.heights) is None:
            return np.full(solutions.shape[:-1], np.nan)
        low, high = self.bounds.T
        share = np.clip(np.nan_to_num((solutions - low) / (high - low)), 0, 1)
        place = share * (len(heights) - 1)
        cell = np.minimum(place.astype(int), len(heights) - 2)
        total = np.zeros(solutions.shape[:-1])
        for offset in product((0, 1), repeat=len(low)):
            corner = cell + offset
            weight = (1 - abs(place - corner)).prod(axis=-1)
            total += np.where(weight > 0, weight * heights[tuple(np.moveaxis(corner, -1, 0))], 0)
        return total


@lru_cache(maxsize=16)
def shared_survey(
    function: Function, ranges: tuple[tuple[str, tuple[float, float]], ...]
) -> Survey:
    """Every edit of the settings makes the problem anew, and should not cost another survey."""
    return Survey(np.array([bounds for _, bounds in ranges]))
