"""Greedy repair of knapsacks: whatever crossover and mutation made, it comes out fitting."""

import numpy as np

from engine.population import Array


def repair(packed: Array, values: Array, weights: Array, capacity: float) -> Array:
    """Knapsacks (rows, items) of zeros and ones, made to fit and then filled up.

    The items of least value for their weight are dropped until the rest fit. Then whatever still
    fits is added, best first. `values` and `weights` are (items,); they and the capacity must not
    be negative.
    """
    ratios = np.divide(values, weights, out=np.full(len(values), np.inf), where=weights > 0)
    ranked = (-ratios).argsort(kind="stable")
    ranks = ranked.argsort()
    repaired = _greedy(packed.take(ranked, axis=1) > 0, weights[ranked], capacity).take(ranks, 1)

    # Fractions round differently when added in another order, so a brim-full knapsack may yet be
    # a hair too heavy as the problem weighs it. It loses its worst item.
    while len(over := np.flatnonzero((repaired * weights).sum(axis=1) > max(capacity, 0))):
        repaired[over, np.where(repaired[over], ranks, -1).argmax(axis=1)] = False
    return repaired.astype(packed.dtype)


def _greedy(packed: Array, weights: Array, capacity: float) -> Array:
    """The repair itself, for masks (rows, items) whose items are in order from best to worst."""
    packed = _while_they_fit(packed, weights, np.full(len(packed), capacity))
    rows = np.arange(len(packed))
    while len(rows):  # an item that is too heavy ends a pass, but lighter ones may follow it
        room = np.maximum(capacity - (packed[rows] * weights).sum(axis=1), 0)
        candidates = ~packed[rows] & (weights <= room[:, None])
        unfilled = candidates.any(axis=1)
        rows = rows[unfilled]
        packed[rows] |= _while_they_fit(candidates[unfilled], weights, room[unfilled])
    return packed


def _while_they_fit(items: Array, weights: Array, room: Array) -> Array:
    """Of each row's items (rows, items), those before the first that overflows its room (rows,)."""
    return items & ((items * weights).cumsum(axis=1) <= room[:, None])
