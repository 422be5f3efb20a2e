"""The past populations of a run, within a memory budget."""

import numpy as np

from engine.population import Array, Population

# Once glibc has freed a block this large, it reuses the memory of smaller ones instead of handing
# it back to the system and faulting it in again, which would cost a third of a run's time.
np.empty(31 * 2**20, np.uint8)


class History:
    """Keeps every generation until the budget is full, then every second one, and so on.

    Those in between are made again when they are wanted. A shallow copy is a frozen view, safe
    to read from another thread: what is on a shelf is never overwritten.
    """

    def __init__(self, founders: Population, budget: int) -> None:
        self._shelves = {name: array[None] for name, array in founders.items()}
        self._each = sum(array.nbytes for array in founders.values())
        self._count = 0  # generations seen
        self._stride = 1
        self.fit(budget)

    @property
    def bytes(self) -> int:
        return self._kept * self._each

    @property
    def _kept(self) -> int:
        return -(-self._count // self._stride)

    def extend(self, stacked: dict[str, Array], count: int) -> None:
        """Take the first `count` of some stacked generations."""
        while self._count + count > self._capacity * self._stride:
            self._reshelve(2)
        for name, shelf in self._shelves.items():
            kept = stacked[name][-self._count % self._stride : count : self._stride]
            shelf[self._kept : self._kept + len(kept)] = kept
        self._count += count

    def fit(self, budget: int) -> None:
        """Take another budget. A third of it stays free, for the copy that thinning makes."""
        self._capacity = max(2, budget * 2 // 3 // self._each)
        thinning = 1
        while self._kept > self._capacity * thinning:
            thinning *= 2
        self._reshelve(thinning)

    def checkpoint(self, number: int) -> tuple[int, Population]:
        """The last generation kept that is not after `number`, with its own number."""
        place = number // self._stride
        population = Population({name: shelf[place] for name, shelf in self._shelves.items()})
        return place * self._stride, population

    def _reshelve(self, thinning: int) -> None:
        def moved(shelf: Array) -> Array:
            # One large array is much quicker to fill than many, and takes memory only as it fills.
            kept = shelf[: self._kept : thinning]
            roomy = np.empty((self._capacity, *shelf.shape[1:]), shelf.dtype)
            roomy[: len(kept)] = kept
            return roomy

        self._shelves = {name: moved(shelf) for name, shelf in self._shelves.items()}
        self._stride *= thinning
