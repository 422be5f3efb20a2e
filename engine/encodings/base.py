"""What every encoding must tell the operators and the views."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from engine.dice import Dice
from engine.encodings import bits
from engine.parameters import Kind
from engine.population import Array
from engine.problems.base import Problem, Ranges


class Genome:
    """The chromosomes of one problem. A chromosome is the last axis of an array of genes.

    Whatever the genes are, a mask of loci is a packed bit string.
    """

    encoding: ClassVar[str]
    dtype: ClassVar[Any]
    noun: ClassVar[str] = "gene"
    variety: ClassVar[str] = "Genes that differ"  # what `diversity` measures
    extremes: ClassVar[tuple[str, str]] = ("High", "Low")  # what `shades` of 1 and 0 mean
    names: Sequence[str] = ()  # of the variables, if the genes stand for numbers
    characters = 1  # that an allele takes to write

    def __init__(self, sizes: list[int]) -> None:
        self.sizes = sizes  # of the stretches of loci that belong together
        self.length = self.width = sum(sizes)

    def span(self, ranges: Ranges) -> None:
        self.names = list(ranges)
        self.low, self.high = np.array(list(ranges.values()), float).T.copy()
        self.extent = np.where(self.high > self.low, self.high - self.low, 1)

    # Making chromosomes

    @property
    def dimensions(self) -> int:
        return len(self.names) or self.length

    def from_shares(self, shares: Array) -> Array:
        """The chromosomes at points (..., dimensions) of the unit cube."""
        raise NotImplementedError

    def random(self, dice: Dice, count: int) -> Array:
        return self.from_shares(dice.uniform(count, self.dimensions))

    def read(self, text: str) -> Array:
        """The alleles in some typed text. ValueError, with what it must be, if there are none."""
        try:
            # A comma is a decimal one if the numbers are parted by tabs or semicolons.
            text = text.replace(",", "." if {*text} & {*"\t;"} else " ").replace("−", "-")
            return np.array(text.replace(";", " ").strip(" []").split(), float)
        except ValueError:
            raise ValueError("only numbers") from None

    def from_alleles(self, alleles: Array) -> Array:
        return alleles.astype(self.dtype)

    def admits(self, genes: Array) -> bool:
        """Whether these are all chromosomes that the encoding could have."""
        raise NotImplementedError

    def mix(self, own: Array, mate: Array, mask: Array) -> Array:
        """A child with the mate's genes under the mask, and its own parent's elsewhere."""
        return np.where(bits.unpack(mask, self.length), mate, own)

    # Reading them

    def decode(self, genes: Array) -> Array:
        """What the problem evaluates."""
        return genes

    def solution(self, chromosome: Array) -> Any:
        """One chromosome in the problem's terms, as plain data."""
        return dict(zip(self.names, self.decode(chromosome).tolist(), strict=True))

    def alleles(self, genes: Array) -> Array:
        """What is at each locus: (..., length)."""
        return genes

    def used(self, genes: Array) -> Array:
        """Whether there is anything at each locus."""
        return np.broadcast_to(True, (*genes.shape[:-1], self.length))

    def words(self, alleles: Array) -> list[str]:
        """A row of alleles, each as it is shown."""
        raise NotImplementedError

    def text(self, chromosome: Array) -> str:
        """In full, as `read` takes it."""
        return " ".join(self.words(chromosome))

    def shades(self, genes: Array) -> Array:
        """Each allele's place, from 0 to 1, among those that its locus can have."""
        raise NotImplementedError

    # Comparing them

    def differences(self, one: Array, other: Array) -> Array:
        """A mask of the loci at which they differ."""
        return bits.pack(one != other)

    def taken(self, child: Array, own: Array, mate: Array) -> Array:
        """A mask of the loci at which a child takes after the mate."""
        return self.differences(child, own)

    def alike(self, ours: Array, theirs: Array) -> bool:
        """Whether they are the same, but for another computer's rounding."""
        return bool(np.array_equal(ours, theirs))

    def distance(self, one: Array, other: Array) -> Array:
        """From 0 to 1: between their variables if they have any, or else between their genes."""
        if not self.names:
            return bits.ones_per_string(self.differences(one, other)) / self.length
        gaps = (self.decode(one) - self.decode(other)) / self.extent
        return np.sqrt(np.add.reduce(gaps * gaps, axis=-1) / len(self.names))

    def diversity(self, genes: Array) -> Array:
        """How much the individuals (..., individuals, width) differ; 0 only if all are alike."""
        return (genes != partners(genes)).sum(axis=(-2, -1)) / (genes.shape[-2] * self.length)


def sampled(genes: Array) -> Array:
    """Up to a hundred individuals, evenly spaced. More would cost as much as their generation."""
    return genes[..., :: -(-genes.shape[-2] // 100), :]


def unless_alike(diversity: Array, genes: Array) -> Array:
    """A sample's diversity, which is 0 only if the whole population is alike."""
    if diversity.all():
        return diversity
    return np.maximum(diversity, 1e-300 * (genes != genes[..., :1, :]).any(axis=(-2, -1)))


def partners(genes: Array) -> Array:
    """Someone far down the list for each individual. The pairs link everyone to everyone."""
    size = genes.shape[-2]
    step = next(step for step in range(size // 3, size + 1) if np.gcd(step, size) == 1)
    return np.roll(genes, step, axis=-2)


class Encoding(Kind):
    def genome(self, problem: Problem) -> Genome:
        raise NotImplementedError
