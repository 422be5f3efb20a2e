"""Mutating children: small random changes, which bring back what selection has lost."""

from typing import Annotated, NamedTuple

import numpy as np

from engine.dice import Dice
from engine.encodings import bits
from engine.operators.stage import Generation, Setup, Stage
from engine.parameters import Kind, Parameter, by_kind
from engine.population import Array, Population

_FLIPS_AT_ONCE = 2**20  # placing a flip takes some fifty bytes for a moment


class Flips(NamedTuple):
    masks: Array  # (runs, children, words): the bits to flip


class Mutation(Kind, Stage):
    def flips_per_child(self, length: int) -> float:
        """How many bits a child can expect to have flipped."""
        raise NotImplementedError

    def apply(self, generation: Generation, draw: Flips, setup: Setup) -> None:
        children = generation.children
        generation.children = Population(children, genes=children.genes ^ draw.masks)

    def note(self, setup: Setup) -> str:
        flips = self.flips_per_child(setup.genome.length)
        return f"{float(f'{flips:.3g}'):g} flip{'' if flips == 1 else 's'} expected per child"


class BitFlip(Mutation):
    """Every bit of every child has the same small chance of being flipped."""

    kind = "bit-flip"
    label = "Per bit"

    rate: Annotated[
        float | None,
        Parameter(
            "Rate",
            "The chance that each bit is flipped.",
            low=0,
            high=1,
            unit="per bit",
            usual="0.001 to 0.1",
            blank="1 / length",
        ),
    ] = None

    def chance(self, length: int) -> float:
        return 1 / length if self.rate is None else self.rate

    def implied(self, setup: Setup) -> dict[str, float]:
        return {"rate": self.chance(setup.genome.length)}

    def flips_per_child(self, length: int) -> float:
        return 1 if self.rate is None else self.rate * length

    def draw(self, dice: Dice, setup: Setup) -> Flips:
        length = setup.genome.length
        group = max(1, int(_FLIPS_AT_ONCE / max(1, self.flips_per_child(length))))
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


class KBits(Mutation):
    """Some children are picked to mutate, and each of those has a fixed number of bits flipped."""

    kind = "k-bits"
    label = "Per individual"

    probability: Annotated[
        float,
        Parameter(
            "Probability",
            "The chance that a child mutates.",
            low=0,
            high=1,
            unit="per child",
            usual="0.01 to 0.5",
        ),
    ] = 0.2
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

    def flips_per_child(self, length: int) -> float:
        return self.probability * min(self.bits, length)

    def draw(self, dice: Dice, setup: Setup) -> Flips:
        length = setup.genome.length
        mutates = dice.uniform(setup.brood) < self.probability
        loci = dice.distinct(length, setup.brood, min(self.bits, length))
        children = np.flatnonzero(mutates)[:, None]
        return Flips(bits.marks(mutates.shape, length, children, loci[mutates]))


MUTATIONS = by_kind(BitFlip, KBits)
