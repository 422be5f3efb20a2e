"""The binary encoding: a chromosome is a bit string, which may stand for some numbers."""

from typing import TYPE_CHECKING, Annotated, Any

import numpy as np

from engine import limits
from engine.dice import Dice
from engine.encodings import bits
from engine.encodings.base import Encoding, Genome
from engine.errors import SettingError
from engine.parameters import Parameter
from engine.population import Array, compact
from engine.problems.base import BitProblem, NumericProblem, Problem, Ranges

if TYPE_CHECKING:
    from engine.operators.stage import Setup


class BitString(Genome):
    """The genome of a problem that is about the bits themselves."""

    encoding = "binary"
    dtype = np.uint64
    noun = "bit"
    extremes = ("1", "0")
    variety = "Bits that differ"

    def __init__(self, sizes: list[int]) -> None:
        super().__init__(sizes)
        self.width = bits.width(self.length)

    def from_shares(self, shares: Array) -> Array:
        return bits.pack(shares >= 0.5)

    def random(self, dice: Dice, count: int) -> Array:
        return bits.random(dice, count, self.length)

    def read(self, text: str) -> Array:
        if text.strip("01"):
            raise ValueError("only 0 and 1")
        return np.frombuffer(text.encode(), np.uint8) - ord("0")

    def from_alleles(self, alleles: Array) -> Array:
        return bits.pack(alleles)

    def admits(self, genes: Array) -> bool:
        return not (genes & bits.tails(np.array(self.length), self.length)).any()

    def solution(self, chromosome: Array) -> Any:
        return super().solution(chromosome) if self.names else self.text(chromosome)

    def alleles(self, genes: Array) -> Array:
        return bits.unpack(genes, self.length)

    shades = alleles

    def words(self, alleles: Array) -> list[str]:
        return list(map(str, alleles.tolist()))

    def text(self, chromosome: Array) -> str:
        return bits.as_text(chromosome[None], self.length)[0]

    def differences(self, one: Array, other: Array) -> Array:
        return one ^ other

    def mix(self, own: Array, mate: Array, mask: Array) -> Array:
        child = own ^ mate
        child &= mask
        child ^= own
        return child

    def diversity(self, genes: Array) -> Array:
        """The share of loci at which two different individuals disagree, on average."""
        size = genes.shape[-2]
        ones = bits.ones_per_locus(genes, self.length)
        disagreements = np.einsum("...l,...l->...", ones, size - ones)
        return disagreements / (self.length * size * max(1, size - 1) / 2)


class BinaryNumbers(BitString):
    """A bit string cut into one field per variable. A field counts steps through its range."""

    def __init__(self, ranges: Ranges, sizes: list[int], gray: bool) -> None:
        super().__init__(sizes)
        self.span(ranges)
        self.gray = gray
        self.fields = bits.Fields(np.array(sizes), gray)
        steps = 2.0 ** np.array(sizes) - 1
        self.step = (self.high - self.low) / steps
        # Rounding must not leave the last step short of the upper bound.
        while (short := self.low + steps * self.step < self.high).any():
            self.step[short] = np.nextafter(self.step[short], np.inf)
        self._step, self._low, self._high = map(compact, (self.step, self.low, self.high))

    def decode(self, genes: Array) -> Array:
        """Chromosomes (..., words) as values (..., variables)."""
        values = self.fields.read(genes).astype(float)
        values *= self._step
        values += self._low
        return np.minimum(values, self._high, out=values)

    def code(self, steps: Any) -> Any:
        """The whole numbers whose bits stand for these counts of steps."""
        return steps ^ steps >> 1 if self.gray else steps

    def from_shares(self, shares: Array) -> Array:
        wholes = (shares.clip(0, 1 - 2**-53) * 2.0 ** np.array(self.sizes)).astype(np.uint64)
        codes = self.code(wholes).repeat(self.sizes, axis=-1)
        places = np.concatenate([np.arange(size, dtype=np.uint64)[::-1] for size in self.sizes])
        return bits.pack(codes >> places & 1)


class Binary(Encoding):
    """Each variable is a whole number in base two, which counts equal steps through its range."""

    kind = "binary"
    label = "Binary"

    bits: Annotated[
        int | dict[str, int],
        Parameter(
            "Bits",
            "Bits for each variable; one more halves the step between neighbouring values.",
            low=1,
            high=64,
            usual="8 to 24",
            shape="a whole number from 1 to 64, or one for each variable",
        ),
    ] = 20
    gray: Annotated[
        bool,
        Parameter("Gray code", "Write numbers so that neighbouring values differ in just one bit."),
    ] = False

    def genome(self, problem: Problem) -> BitString:
        if isinstance(problem, BitProblem):
            if self.gray or self.bits not in (self.parameters()["bits"].default, problem.bits):
                raise SettingError(
                    "encoding.gray" if self.gray else "encoding.bits",
                    f"does not apply to {problem.kind}, which is its own bit string; "
                    "leave it out, and set the length under [problem].",
                )
            return BitString(problem.block_sizes())
        assert isinstance(problem, NumericProblem)
        ranges = problem.ranges()
        sizes = self.bits if isinstance(self.bits, dict) else dict.fromkeys(ranges, self.bits)
        if sizes.keys() != ranges.keys():
            raise SettingError(
                "encoding.bits", f"must name exactly the problem's variables: {', '.join(ranges)}."
            )
        if sum(sizes.values()) > limits.GENES:
            raise SettingError(
                "encoding.bits",
                f"makes chromosomes of {sum(sizes.values()):,} bits, and the limit is "
                f"{limits.GENES:,}; use fewer bits or fewer variables.",
            )
        return BinaryNumbers(ranges, [sizes[name] for name in ranges], self.gray)

    def idle(self, setup: "Setup") -> set[str]:
        return set() if isinstance(setup.genome, BinaryNumbers) else {"bits", "gray"}

    def note(self, setup: "Setup") -> str:
        genome = setup.genome
        if not isinstance(genome, BinaryNumbers):
            return ""
        if len(set(genome.step)) == 1:
            return f"Resolution {genome.step[0]:.3g}"
        steps = zip(genome.names, genome.step, strict=True)
        return "Resolution " + ", ".join(f"{step:.3g} in {name}" for name, step in steps)
