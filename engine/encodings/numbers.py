"""Encodings in which a gene is a number: a real one, a whole one, or a letter's."""

from typing import Any

import numpy as np

from engine.encodings import bits
from engine.encodings.base import Encoding, Genome, sampled, unless_alike
from engine.errors import SettingError
from engine.population import Array, compact
from engine.problems.base import NumericProblem, Problem, Ranges
from engine.problems.puzzles import Phrase

_LARGEST_WHOLE = 2**50  # a float counts exactly this far, with room to spare


class Reals(Genome):
    encoding = "real"
    dtype = np.float64
    variety = "Gap ÷ range"

    def __init__(self, ranges: Ranges) -> None:
        super().__init__([len(ranges)])
        self.span(ranges)
        self.characters = max(5, 11 - self.length)
        self._low, self._high = compact(self.low), compact(self.high)

    def confine(self, genes: Array) -> Array:
        """Move any that have left their ranges back to the edge, in place."""
        return genes.clip(self._low, self._high, out=genes)

    def from_shares(self, shares: Array) -> Array:
        return self.confine(self.low + shares * (self.high - self.low))

    def admits(self, genes: Array) -> bool:
        return bool(((genes >= self.low) & (genes <= self.high)).all())

    def words(self, alleles: Array) -> list[str]:
        """With the same decimals in all, as many as there is room for."""
        largest = max(np.abs(self.low).max(), np.abs(self.high).max())
        decimals = self.characters - 2 - len(f"{largest:.0f}")
        form = f"z.{max(0, decimals)}f" if 0.05 < largest < 1e5 else f".{self.characters - 4}g"
        return [format(value, form).replace("-", "−") for value in alleles.tolist()]

    def text(self, chromosome: Array) -> str:
        return " ".join(str(value).removesuffix(".0") for value in chromosome.tolist())

    def shades(self, genes: Array) -> Array:
        return (genes - self.low) / self.extent

    def taken(self, child: Array, own: Array, mate: Array) -> Array:
        return bits.pack(np.abs(child - mate) < np.abs(child - own))

    def alike(self, ours: Array, theirs: Array) -> bool:
        return bool((np.abs(ours - theirs) <= self.rounding).all())

    @property
    def rounding(self) -> Array:
        """How far apart two computers can put a gene in one generation."""
        return 1e-13 * np.maximum(np.abs(self.low), np.abs(self.high))

    def diversity(self, genes: Array) -> Array:
        """The root mean square of the difference between two individuals' genes."""
        some = sampled(genes)
        gaps, size = (some - some[..., :1, :]) / self.extent, some.shape[-2]
        mean = np.add.reduce(gaps, axis=-2) / size
        squares = np.add.reduce((gaps * gaps).reshape(*genes.shape[:-2], -1), axis=-1) / size
        variance = (squares - np.add.reduce(mean * mean, axis=-1)).clip(0) / self.length
        return unless_alike(np.sqrt(2 * variance * size / max(1, size - 1)), genes)


class Integers(Reals):
    """They are kept as floats, which problems and operators then need not convert."""

    encoding = "integer"

    def __init__(self, ranges: Ranges) -> None:
        super().__init__({name: (np.ceil(a), np.floor(b)) for name, (a, b) in ranges.items()})
        self.characters = max(len(f"{bound:.0f}") for bound in (self.low.min(), self.high.max()))

    def from_shares(self, shares: Array) -> Array:
        return self.confine(self.low + np.floor(shares * (self.high - self.low + 1)))

    def admits(self, genes: Array) -> bool:
        return super().admits(genes) and not (genes % 1).any()

    def solution(self, chromosome: Array) -> Any:
        return dict(zip(self.names, map(int, chromosome), strict=True))

    def words(self, alleles: Array) -> list[str]:
        return [f"{value:z.0f}".replace("-", "−") for value in alleles.tolist()]


class Letters(Integers):
    """Each gene is a place in an alphabet."""

    noun = "letter"
    extremes = ("Right", "Wrong")
    variety = Genome.variety

    def __init__(self, alphabet: str, wanted: tuple[int, ...]) -> None:
        super().__init__({str(locus): (0, len(alphabet) - 1) for locus in range(len(wanted))})
        self.alphabet, self._wanted, self.names, self.characters = alphabet, wanted, (), 1

    def shades(self, genes: Array) -> Array:
        return (genes == self._wanted).astype(float)

    def read(self, text: str) -> Array:
        return np.array([self.alphabet.find(letter) for letter in text], float)

    def solution(self, chromosome: Array) -> Any:
        return self.text(chromosome)

    def words(self, alleles: Array) -> list[str]:
        return [self.alphabet[int(allele)] for allele in alleles.tolist()]

    def text(self, chromosome: Array) -> str:
        return "".join(self.words(chromosome))

    diversity = Genome.diversity


class Real(Encoding):
    """Each variable is one gene, which holds its value."""

    kind = "real"
    label = "Real numbers"

    def genome(self, problem: Problem) -> Genome:
        assert isinstance(problem, NumericProblem)
        return Reals(problem.ranges())


class Integer(Encoding):
    """Each gene is a whole number within its variable's range, or a letter."""

    kind = "integer"
    label = "Whole numbers"

    def genome(self, problem: Problem) -> Genome:
        if isinstance(problem, Phrase):
            return Letters(problem.alphabet, problem.wanted)
        assert isinstance(problem, NumericProblem)
        for name, (low, high) in problem.ranges().items():
            if np.ceil(low) > high or max(-low, high) > _LARGEST_WHOLE:
                raise SettingError(
                    "encoding.kind",
                    f"needs the range of {name} to hold a whole number, and to lie within "
                    "±10¹⁵; change the range, or use real numbers.",
                )
        return Integers(problem.ranges())
