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

    def neighbours(self, genes: Array, side: int) -> Array:
        """For each item, the one that comes after it (1), or before it (-1)."""
        found = np.empty(genes.size, self.dtype)
        rows = genes.reshape(-1, self.length)
        found[rows + starts(len(rows), self.length)] = np.roll(rows, -side, axis=1)
        return found.reshape(genes.shape)

    def distance(self, one: Array, other: Array) -> Array:
        return 1 - np.count_nonzero(self._shared(one, other), axis=-1) / self.length

    def diversity(self, genes: Array) -> Array:
        some = sampled(genes)
        return unless_alike(1 - self._shared(some, partners(some)).mean((-2, -1)), genes)

    def _shared(self, one: Array, other: Array) -> Array:
        """Whether the other has the edge that leaves each of one's items, in either direction."""
        following = self.neighbours(one, 1)
        return (following == self.neighbours(other, 1)) | (following == self.neighbours(other, -1))


class Permutation(Encoding):
    """A chromosome is an order of the items, with each of them exactly once."""

    kind = "permutation"
    label = "Permutation"

    def genome(self, problem: Problem) -> Genome:
        assert isinstance(problem, OrderProblem)
        return (Rounds if problem.is_round else Orders)(problem.item_numbers())
