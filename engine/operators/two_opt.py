"""2-opt, the local search that uncrosses tours.

A move takes out two edges, a-b and c-d, and puts in a-c and b-d, which reverses the stretch from
b to c. If that shortens the tour, then at one of the four cities the new edge is shorter than
the old. So each city tries only those of its neighbours that are nearer than the city it leaves.
"""

from typing import NamedTuple

import numpy as np

from engine.population import Array
from engine.progress import stop_if_asked

_AT_ONCE = 4096  # how many cities a survey looks at together, to keep its arrays small


def nearest(distances: Array, count: int) -> Array:
    """Each city's nearest others, nearest first: (n, count), or (n, n - 1) if that is all."""
    length = len(distances)
    neighbours = np.empty((length, min(count, length - 1)), np.intp)
    for city, row in enumerate(distances):  # one at a time: sorting them all needs n x n memory
        stop_if_asked()
        ranked = row.argsort(kind="stable")
        neighbours[city] = ranked[ranked != city][:count]  # a duplicate may rank before the city
    return neighbours


def two_opt(tours: Array, distances: Array, neighbours: Array) -> tuple[Array, Array]:
    """Tours (rows, n) improved until no city has a move, and how many moves each took (rows,).

    `distances` (n, n) must be symmetric, and `neighbours` is what `nearest` makes of it.
    """
    search = _Search(tours, distances, neighbours)
    unsettled = np.arange(len(tours))
    # Reversing a stretch can open a move to a city whose own edges have not changed, so a tour
    # is finished only when a survey of all its cities finds nothing.
    while len(unsettled := search.survey(unsettled)):
        search.descend()
    return search.tours.astype(tours.dtype), search.made


class _Moves(NamedTuple):
    """Moves that shorten a tour. Each array is (moves,)."""

    row: Array
    gain: Array
    cut: Array  # the edges to take out, each named by the locus that follows it
    other_cut: Array


class _Search:
    """Many tours being improved side by side. The tables are (rows, n), and indexed flatly."""

    def __init__(self, tours: Array, distances: Array, neighbours: Array) -> None:
        self.length = tours.shape[1]
        self.distances, self.neighbours = np.ascontiguousarray(distances), neighbours
        self.reach = np.take_along_axis(distances, neighbours, axis=1)
        self.tours = tours.astype(np.intp, order="C")
        self.loci = np.empty_like(self.tours)  # where each city is
        np.put_along_axis(self.loci, self.tours, np.arange(self.length), axis=1)
        self.promise = np.zeros(tours.shape)  # what each city could gain, when last looked at
        self.made = np.zeros(len(tours), np.intp)
        self.wrapped = np.arange(2 * self.length) % self.length  # looking up beats dividing

    def survey(self, rows: Array) -> Array:
        """Looks at every city of these rows, and returns the rows that can be improved."""
        cities = (rows[:, None] * self.length + np.arange(self.length)).ravel()
        for start in range(0, len(cities), _AT_ONCE):
            stop_if_asked()
            self.look(cities[start : start + _AT_ONCE])
        return rows[self.promise.max(axis=1)[rows] > 0]

    def descend(self) -> None:
        """Makes moves, one per tour at a time, until no city promises anything.

        Each time it looks only at the most promising city and those whose edges just changed.
        """
        firsts = np.arange(0, self.tours.size, self.length)
        changed = firsts[:0]
        while True:
            stop_if_asked()
            hopes = firsts + self.promise.argmax(axis=1)
            cities = np.concatenate((hopes[self.promise.take(hopes) > 0], changed))
            if not len(cities):
                return
            changed = self.make(_best_per_row(self.look(cities)))

    def look(self, cities: Array) -> _Moves:
        """The moves open to these cities, each given as row x n + city. Notes their promise."""
        n, city_at, distance = self.length, self.tours.take, self.distances.take
        # Every city is tried twice: leaving the city after it, and leaving the one before.
        step = np.array([1, -1]).repeat(len(cities))
        cities = np.concatenate((cities, cities))
        first = cities // n * n
        a, at_a = cities - first, self.loci.take(cities)
        b = city_at(first + self.wrapped[at_a + step])
        ab = distance(a * n + b)

        nearer = np.flatnonzero(self.reach.take(a, axis=0) < ab[:, None])
        count = self.neighbours.shape[1]
        trial = nearer // count
        entry = a[trial] * count + nearer - trial * count
        c, ac = self.neighbours.take(entry), self.reach.take(entry)
        first, step = first[trial], step[trial]
        at_c = self.loci.take(first + c)
        d = city_at(first + self.wrapped[at_c + step])
        # Rounding never puts two sums in the wrong order, so a gain is real and the search ends.
        gain = (ab[trial] + distance(c * n + d)) - (ac + distance(b[trial] * n + d))

        good = np.flatnonzero(gain > 0)
        trial, gain, forwards = trial[good], gain[good], step[good] > 0
        self.promise.put(cities, 0)
        np.maximum.at(self.promise.ravel(), cities[trial], gain)
        return _Moves(first[good] // n, gain, at_a[trial] + forwards, at_c[good] + forwards)

    def make(self, moves: _Moves) -> Array:
        """Makes moves, at most one per row, and returns the cities whose edges have changed."""
        n, first = self.length, moves.row * self.length
        # Reversing either side of the cuts gives the same tour, so reverse the shorter.
        size = (moves.other_cut - moves.cut) % n
        start = np.where(2 * size <= n, moves.cut, moves.other_cut)
        size = np.minimum(size, n - size)

        # The stretches differ in size, so they are laid end to end.
        along = np.arange(size.sum()) - (size.cumsum() - size).repeat(size)
        old = self.wrapped[start.repeat(size) + along]
        new = self.wrapped[(start + size - 1).repeat(size) - along]
        firsts = first.repeat(size)
        moved = self.tours.take(firsts + old)
        self.tours.ravel()[firsts + new] = moved
        self.loci.ravel()[firsts + moved] = new
        self.made[moves.row] += 1

        ends = self.wrapped[np.array([start - 1, start, start + size - 1, start + size])]
        return (first + self.tours.take(first + ends)).ravel()


def _best_per_row(moves: _Moves) -> _Moves:
    """The move that gains most in each row that has any. Ties go to the earlier."""
    ranked = np.lexsort((-moves.gain, moves.row))
    rows = moves.row[ranked]
    leads = np.ones(len(rows), bool)
    leads[1:] = rows[1:] != rows[:-1]
    best = ranked[leads]
    return _Moves(*(column[best] for column in moves))
