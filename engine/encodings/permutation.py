"""The permutation encoding: a chromosome is an order, with every item in it once."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.encodings.base import Encoding, Genome, partners, sampled, unless_alike
from engine.population import Array, starts
from engine.problems.base import OrderProblem, Problem


class Orders(Genome):
    """Genes count the items from 0. The user sees the numbers that the problem gives them."""

    encoding = "permutation"
    dtype = np.int16

    def __init__(self, numbers: Sequence[int]) -> None:
        super().__init__([len(numbers)])
        self.numbers = np.array(numbers)
        self.characters = len(str(self.numbers.max()))

    def from_shares(self, shares: Array) -> Array:
        return shares.argsort(axis=-1, kind="stable").astype(self.dtype)

    def read(self, text: str) -> Array:
        if self.characters == 1 and text.strip().isdigit():  # as textbooks write them
            text = " ".join(text)
        places = {number: place for place, number in enumerate(self.numbers.tolist())}
        return np.array([places.get(number, -1) for number in super().read(text).tolist()])

    def admits(self, genes: Array) -> bool:
        return bool((np.sort(genes, kind="stable") == np.arange(self.length)).all())

    def solution(self, chromosome: Array) -> Any:
        return self.numbers[chromosome].tolist()

    def words(self, alleles: Array) -> list[str]:
        return list(map(str, self.numbers[alleles].tolist()))

    def shades(self, genes: Array) -> Array:
        return genes / (self.length - 1)


class Rounds(Orders):
    """Orders that close on themselves, so that only who is next to whom matters."""

    variety = "Edges that differ"

    def successors(self, genes: Array) -> Array:
        """For each item, the one that comes after it."""
        following = np.empty(genes.size, self.dtype)
        rows = genes.reshape(-1, self.length)
        following[rows + starts(len(rows), self.length)] = np.roll(rows, -1, axis=1)
        return following.reshape(genes.shape)

    def distance(self, one: Array, other: Array) -> Array:
        one, other = map(self.successors, np.broadcast_arrays(one, other))
        return 1 - self._shared(one, other).sum(axis=-1) / self.length

    def diversity(self, genes: Array) -> Array:
        following = self.successors(sampled(genes))
        return unless_alike(1 - self._shared(following, partners(following)).mean((-2, -1)), genes)

    def _shared(self, mine: Array, theirs: Array) -> Array:
        """From successors: whether the other has each of my edges, in either direction."""
        return (mine == theirs) | (np.take_along_axis(theirs, mine, -1) == np.arange(self.length))


class Permutation(Encoding):
    """A chromosome is an order of the items, with each of them exactly once."""

    kind = "permutation"
    label = "Permutation"

    def genome(self, problem: Problem) -> Genome:
        assert isinstance(problem, OrderProblem)
        return (Rounds if problem.is_round else Orders)(problem.item_numbers())
