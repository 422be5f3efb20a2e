"""Mutating children: small random changes, which bring back what selection has lost."""

from dataclasses import replace
from math import ceil, expm1
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np

from engine.dice import Dice
from engine.encodings import bits
from engine.operators.stage import Generation, Operator, Setup
from engine.parameters import Parameter
from engine.population import Array, Population, starts

_FLIPS_AT_ONCE = 2**20  # placing a flip takes some fifty bytes for a moment


class Flips(NamedTuple):
    masks: Array  # (runs, children, words): the bits to flip


RATE = Parameter(
    "Rate",
    "The chance that each gene mutates.",
    low=0,
    high=1,
    unit="per gene",
    usual="0.001 to 0.1",
    blank="1 / length",
)
PROBABILITY = Parameter(
    "Probability", "The chance that a child mutates.", 0, 1, unit="per child", usual="0.01 to 0.5"
)


class Mutation(Operator):
    carries_steps: ClassVar[bool] = False  # whether individuals have step sizes of their own
    measures: ClassVar[bool] = False  # whether it evaluates the children before it acts
    outcome: ClassVar[str] = "change"

    def changes_per_child(self, length: int) -> float:
        """How many changes a child can expect."""
        raise NotImplementedError

    def mutate(self, generation: Generation, draw: Any, setup: Setup) -> Array:
        """The children's genes afterwards."""
        raise NotImplementedError

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        genes = self.mutate(generation, draw, setup)
        generation.mutated = generation.children = Population(generation.children, genes=genes)

    def note(self, setup: Setup) -> str:
        changes = self.changes_per_child(setup.genome.length)
        noun = self.outcome + ("" if changes == 1 else "s")
        return f"{float(f'{changes:.3g}'):g} {noun} expected per child"


class PerGene(Mutation):
    """A mutation that strikes each gene with the same small chance."""

    rate: Annotated[float | None, RATE] = None

    def chance(self, length: int) -> float:
        return 1 / length if self.rate is None else self.rate

    def implied(self, setup: Setup) -> dict[str, float]:
        return {"rate": self.chance(setup.genome.length)}

    def changes_per_child(self, length: int) -> float:
        return 1 if self.rate is None else self.rate * length


class PerChild(Mutation):
    """A mutation that strikes some of the children, once each."""

    probability: Annotated[float, PROBABILITY] = 0.2

    def changes_per_child(self, length: int) -> float:
        return self.probability


class Flipping(Mutation):
    encodings = ("binary",)
    outcome = "flip"

    def share_flipped(self, length: int) -> float:
        return self.changes_per_child(length) / length

    def mutate(self, generation: Generation, draw: Flips, setup: Setup) -> Array:
        return generation.children.genes ^ draw.masks


class BitFlip(Flipping, PerGene):
    """Every bit of every child has the same small chance of being flipped."""

    kind = "bit-flip"
    label = "Per bit"

    rate: Annotated[
        float | None, replace(RATE, help="The chance that each bit is flipped.", unit="per bit")
    ] = None

    def draw(self, dice: Dice, setup: Setup) -> Flips:
        length = setup.genome.length
        group = max(1, int(_FLIPS_AT_ONCE / max(1, self.changes_per_child(length))))
        counts = (min(group, setup.brood - start) for start in range(0, setup.brood, group))
        masks = [self._masks(dice, count, length) for count in counts]
        return Flips(np.concatenate(masks, axis=2) if len(masks) > 1 else masks[0])

    def _masks(self, dice: Dice, children: int, length: int) -> Array:
        """The children are one long row of bits, in which each bit is a trial."""
        trials = children * length
        hits = dice.successes(self.chance(length), trials)
        generations, runs, _ = hits.shape
        real = hits < trials
        hits += trials * np.arange(generations * runs).reshape(generations, runs, 1)
        hits = hits[real]
        strings = hits // length
        return bits.marks((generations, runs, children), length, strings, hits - strings * length)


class KBits(Flipping, PerChild):
    """Some children are picked to mutate, and each of those has a fixed number of bits flipped."""

    kind = "k-bits"
    label = "Per individual"

    bits: Annotated[
        int,
        Parameter(
            "Bits",
            "How many different bits are flipped; a short chromosome has them all flipped.",
            low=1,
            high=100,
            unit="flips",
            usual="1 to 3",
        ),
    ] = 1

    def changes_per_child(self, length: int) -> float:
        return self.probability * min(self.bits, length)

    def draw(self, dice: Dice, setup: Setup) -> Flips:
        length = setup.genome.length
        mutates = dice.uniform(setup.brood) < self.probability
        loci = dice.distinct(length, setup.brood, min(self.bits, length))
        children = np.flatnonzero(mutates)[:, None]
        return Flips(bits.marks(mutates.shape, length, children, loci[mutates]))


class CountedFlips(Flipping):
    """A fixed number of flips falls at random places in the whole brood, as in Haupt's GA.

    A place can be hit twice, which flips it back.
    """

    kind = "counted"
    label = "Haupt's count"

    rate: Annotated[
        float,
        Parameter(
            "Flips",
            "The flips in a generation, over the bits that can be flipped. It may be more than 1.",
            low=0,
            high=5,
            unit="per bit",
            usual="0.05 to 0.5",
        ),
    ] = 0.15

    def changes_per_child(self, length: int) -> float:
        return self.rate * length

    def share_flipped(self, length: int) -> float:
        return -expm1(-2 * self.rate) / 2  # the chance of an odd number of hits

    def count(self, setup: Setup) -> int:
        return ceil(setup.brood * setup.genome.length * self.rate - 1e-9)

    def draw(self, dice: Dice, setup: Setup) -> Flips:
        length = setup.genome.length
        children, loci = np.divmod(dice.integers(setup.brood * length, self.count(setup)), length)
        generations, runs, _ = children.shape
        children += starts(generations * runs, setup.brood).reshape(generations, runs, 1)
        shape = generations, runs, setup.brood
        return Flips(bits.marks(shape, length, children, loci, np.bitwise_xor))

    def note(self, setup: Setup) -> str:
        return f"{self.count(setup.island):,} flips in each generation"
