"""The subtrees of many trees at once, and putting one in the place of another."""

from typing import NamedTuple

import numpy as np

from engine.population import Array


class Shapes(NamedTuple):
    """For each node (trees, width). All are 0 where there is none."""

    sizes: Array  # of its subtree
    depths: Array  # how far it is below the root
    heights: Array  # how far its subtree reaches below it

    @classmethod
    def of(cls, genes: Array, arities: Array) -> "Shapes":
        # With the trees laid end to end, each node fills one gap and opens one for each child.
        # Its subtree ends at the first node after which there is one gap fewer than before it.
        is_node = genes != 0
        change = arities[genes[is_node]] - 1
        count, after = len(change), change.cumsum(dtype=np.int64)
        places = np.arange(count)
        ladder = np.sort(after * count + places)
        ends = (
            ladder[ladder.searchsorted((after - change - 1) * count + places)] % max(1, count) + 1
        )
        depths = places - np.bincount(ends, minlength=count + 1).cumsum()[:count]
        spans = np.column_stack((places, ends)).ravel()
        lowest = np.maximum.reduceat(np.append(depths, 0), spans)[::2]
        shapes = np.zeros((3, *genes.shape), np.int32)
        for shape, values in zip(shapes, (ends - places, depths, lowest - depths), strict=True):
            shape[is_node] = values
        return cls(*shapes)


class Splices(NamedTuple):
    """For each tree: its nodes from `start` to `end` give way to a donor's, `first` to `last`."""

    start: Array
    end: Array
    first: Array
    last: Array

    def sources(self, width: int) -> tuple[Array, Array]:
        """For each new node (..., width): whether it is the donor's, and the place that it had."""
        start, end, first, last = (each[..., None] for each in self)
        places, resumes = np.arange(width), start + last - first
        is_donors = (places >= start) & (places < resumes)
        shift = np.where(is_donors, first - start, (places >= resumes) * (end - resumes))
        return is_donors, places + shift

    def apply(self, own: Array, donor: Array) -> Array:
        width = own.shape[-1]
        is_donors, places = self.sources(width)
        both = np.concatenate((donor, own, np.zeros_like(own[..., :1])), axis=-1)
        return np.take_along_axis(both, (places + width * ~is_donors).clip(max=2 * width), axis=-1)

    def at(self, *index: object) -> "Splices":
        return Splices(*(each[index] for each in self))  # type: ignore[index]


def choose_nodes(weights: Array, uniforms: Array) -> Array:
    """In each row, a place with a chance in proportion to its weight, which is a whole number."""
    running = weights.cumsum(axis=-1)
    return (running > (uniforms * running[..., -1]).astype(int)[..., None]).argmax(axis=-1)
