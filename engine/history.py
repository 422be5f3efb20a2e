"""The past populations of a run, within a memory budget."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from engine.operators.stage import Generation
from engine.population import Array, Population, stack

# Once glibc has freed a block this large, it reuses the memory of smaller ones instead of handing
# it back to the system and faulting it in again, which would cost a third of a run's time.
np.empty(31 * 2**20, np.uint8)


class Checkpoint(NamedTuple):
    population: Population
    brood: Array  # (runs, individuals): the scores of all the children, and then zeros

    @classmethod
    def at(cls, shelves: dict[str, Array], place: int) -> "Checkpoint":
        population = Population({name: shelf[place] for name, shelf in shelves.items()})
        return cls(population, population.pop("brood"))


def shelved(generations: list[Generation]) -> dict[str, Array]:
    """What is kept of consecutive generations, as arrays (generations, runs, individuals, ...)."""
    brood = np.array([generation.children.score for generation in generations])
    return stack([generation.population for generation in generations]) | {"brood": brood}


@dataclass(eq=False)
class History:
    """Keeps every generation until its shelves are full, then every second one, and so on.

    Those in between are made again when they are wanted. What is on a shelf is never overwritten,
    so the view that `until` gives is safe to read from another thread.
    """

    shelves: dict[str, Array]
    count: int = 0  # of the generations seen
    stride: int = 1
    extras: dict[int, Checkpoint] = field(default_factory=dict)  # such as where a file ended

    @property
    def kept(self) -> int:
        return -(-self.count // self.stride)

    @property
    def bytes_each(self) -> int:
        return sum(shelf[0].nbytes for shelf in self.shelves.values())

    @property
    def bytes(self) -> int:
        return self.kept * self.bytes_each

    @property
    def _capacity(self) -> int:
        return len(self.shelves["genes"])

    def extend(self, stacked: dict[str, Array], count: int) -> None:
        """Take the first `count` of some shelved generations."""
        while self.count + count > self._capacity * self.stride:
            self.shelves, self.stride = self._moved(2, self._capacity), 2 * self.stride
        for name, shelf in self.shelves.items():
            kept = stacked[name][-self.count % self.stride : count : self.stride]
            shelf[self.kept : self.kept + len(kept), :, : kept.shape[2]] = kept
        self.count += count

    def checkpoint(self, number: int) -> Checkpoint | None:
        if number % self.stride:
            return self.extras.get(number)
        return Checkpoint.at(self.shelves, number // self.stride)

    def until(self, number: int) -> "History":
        extras = {at: extra for at, extra in self.extras.items() if at <= number}
        return replace(self, count=number + 1, extras=extras)

    def with_room(self, budget: int) -> "History":
        """A copy that can be extended. A third stays free, for the copy that thinning makes."""
        capacity = max(2, budget * 2 // 3 // self.bytes_each)
        return self._copy(self._thinning(capacity), capacity)

    def within(self, budget: int) -> "History":
        """The same, to be put aside: it takes no more than the budget, and has no room to grow."""
        thinning = self._thinning(max(1, budget // self.bytes_each))
        kept = -(-self.kept // thinning)
        return self if kept == self._capacity else self._copy(thinning, kept)

    def _thinning(self, capacity: int) -> int:
        thinning = 1
        while self.kept > capacity * thinning:
            thinning *= 2
        return thinning

    def _copy(self, thinning: int, capacity: int) -> "History":
        return replace(self, shelves=self._moved(thinning, capacity), stride=self.stride * thinning)

    def _moved(self, thinning: int, capacity: int) -> dict[str, Array]:
        moved = {}
        for name, shelf in self.shelves.items():
            # One large array is much quicker to fill than many, and takes memory only as it fills.
            kept = shelf[: self.kept : thinning]
            moved[name] = np.zeros((capacity, *shelf.shape[1:]), shelf.dtype)
            moved[name][: len(kept)] = kept
        return moved
