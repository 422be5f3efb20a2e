"""Crossovers for orders, as defined in Eiben and Smith's Introduction to Evolutionary Computing.

An order holds each of the cities 0 to n - 1 once, so swapping genes locus for locus would lose
some cities and repeat others. Each crossover here takes parents `own` and `mate` (rows, n), and
returns a child for each row. A pair's other child comes from passing them the other way round.
"""

import numpy as np
from numpy.lib.stride_tricks import as_strided

from engine.population import Array, pick, starts
from engine.progress import stop_if_asked


def order_crossover(own: Array, mate: Array, start: Array, stop: Array) -> Array:
    """Keeps own[start:stop], and takes the other cities in the order that the mate has them.

    Both reading the mate and filling the child begin at `stop` (rows,), and wrap round.
    """
    length = own.shape[1]
    # Turned to begin at `stop`, the gap comes first and the segment last, so nothing wraps.
    child, mate = _turned(own, stop), _turned(mate, stop)
    gap = _heads(length - (stop - start), length)
    missing = pick(_by_city(child, gap), mate)
    child[gap] = mate.compress(missing.ravel())
    return _turned(child, length - stop)


def partially_mapped(own: Array, mate: Array, start: Array, stop: Array) -> Array:
    """Keeps own[start:stop], and leaves the other cities where the mate has them, if it can.

    A city that the segment already holds gives way to the one that it displaced there, and that
    one in its turn, until a city comes up that is still missing. `start` and `stop` are (rows,).
    """
    length = own.shape[1]
    segment = _heads(stop, length) & ~_heads(start, length)
    stand_in = _by_city(own, np.where(segment, mate, own))
    for _ in range(length.bit_length()):  # each pass follows the chains twice as far
        stand_in = pick(stand_in, stand_in)
    return np.where(segment, own, pick(stand_in, mate))


def cycle_crossover(own: Array, mate: Array) -> Array:
    """Leaves every city where one of the parents has it.

    The loci fall into cycles: sets at which both parents hold the same cities. From the left,
    the child takes the first cycle from `own`, the second from `mate`, and so on by turns.
    """
    loci = _flat(np.indices(own.shape)[1])
    onward = pick(_by_city(own, loci), mate)  # where `own` has the mate's city
    first = loci  # becomes the first locus of each locus's cycle
    for _ in range(own.shape[1].bit_length()):  # each pass looks twice as far round
        first = np.minimum(first, first.take(onward))
        onward = onward.take(onward)
    cycle = (first == loci).cumsum(axis=1).take(first)  # counted from 1
    return np.where(cycle % 2 == 1, own, mate)


def edge_crossover(own: Array, mate: Array, luck: Array) -> Array:
    """Whitley's edge recombination: a tour from own[0], made of the parents' edges if it can be.

    Each city lists its unvisited neighbours in either parent. The next city comes from the
    current one's list: by an edge that the parents have in common, or else the one whose own list
    is shortest. At a tie or a dead end, the city with the lowest `luck` (rows, n) is taken.
    """
    rows, length = own.shape
    beside = [
        _flat(_by_city(parent, np.roll(parent, side, axis=1))).ravel()
        for parent in (own, mate)
        for side in (1, -1)
    ]
    lists = np.stack(beside, axis=1)  # (rows x n, 4), like everything below by flat city
    same = lists[:, :, None] == lists[:, None, :]
    common = same.sum(axis=2) > 1
    distinct = ~np.tril(same, -1).any(axis=2)
    sizes = distinct.sum(axis=1)
    luck, visited = luck.ravel(), np.zeros(own.size, bool)

    child, every = _flat(own), np.arange(rows)
    for locus in range(1, length):
        stop_if_asked()
        city = child[:, locus - 1]
        visited[city] = True
        options = lists[city]
        sizes[options[distinct[city]]] -= 1  # the city leaves its neighbours' lists
        keys = (luck[options], sizes[options], ~common[city], visited[options])
        child[:, locus] = options[every, np.lexsort(keys)[:, 0]]  # the last key counts most
        stuck = np.flatnonzero(visited[child[:, locus]])
        left = np.where(visited.reshape(own.shape)[stuck], np.inf, luck.reshape(own.shape)[stuck])
        child[stuck, locus] = stuck * length + left.argmin(axis=1)
    return (child % length).astype(own.dtype)


def _flat(cities: Array) -> Array:
    """Cities (rows, n) as places in a table that has an entry for each city of each row."""
    places = cities.astype(np.intp, order="C")
    places += starts(*cities.shape)
    return places


def _by_city(orders: Array, values: Array) -> Array:
    """`values` (rows, n) has an entry per locus. This moves each to the city that is there."""
    table = np.empty(values.size, values.dtype)
    table[_flat(orders).ravel()] = values.ravel()
    return table.reshape(values.shape)


def _turned(orders: Array, first: Array) -> Array:
    """Each order read round from its locus `first` (rows,), which may be from 0 to n."""
    rows, length = orders.shape
    twice = np.concatenate((orders, orders), axis=1)
    # Every turn of an order is a window on it written twice. This views them all without copying.
    windows = as_strided(twice, (rows, length + 1, length), (*twice.strides, twice.strides[1]))
    return windows[np.arange(rows), first]


def _heads(counts: Array, length: int) -> Array:
    """For each count, a mask of that many loci from the left: (rows, length)."""
    return np.arange(length, dtype=np.int16) < counts.astype(np.int16)[:, None]
