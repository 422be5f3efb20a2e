"""Crossing parents. Neighbours in the mating pool are mates, and each pair has two children."""

from functools import cache, reduce
from typing import Annotated, Any, NamedTuple

import numpy as np

from engine.dice import Dice
from engine.encodings import bits
from engine.operators.stage import Generation, Operator, Setup
from engine.parameters import Parameter
from engine.population import Array, Population


class Exchanges(NamedTuple):
    coins: Array  # (runs, pairs): a pair is crossed if its coin is under the probability
    cuts: Array  # (runs, pairs, points): how many genes lie before each cut
    masks: Array  # (runs, 2 x pairs, ...): the genes that each child takes from the other parent


class Crossover(Operator):
    def cross(self, parents: Array, draw: Any, setup: Setup) -> Array:
        """The children's genes, in the shape of their parents'."""
        raise NotImplementedError

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        children = Population(generation.children)
        children["genes"] = self.cross(children.genes, draw, setup)
        if "steps" in children and draw:
            steps, crossed = children["steps"], self.are_crossed(draw).repeat(2, axis=1)
            children["steps"] = np.where(crossed[..., None], (steps + mates(steps)) / 2, steps)
        if setup.bred % 2:  # the last pair has room for only one child
            children = children.first(setup.bred)
        generation.crossed = generation.children = children

    def are_crossed(self, draw: Any) -> Array:
        """For each pair (runs, pairs), unless it is never so."""
        raise NotImplementedError


class Mating(Crossover):
    """A crossover that happens to a pair if its coin falls under a probability."""

    probability: Annotated[
        float,
        Parameter(
            "Probability",
            "The chance that a pair is crossed; otherwise its children are copies.",
            low=0,
            high=1,
            unit="per pair",
            usual="0.4 to 0.9",
        ),
    ] = 0.9

    def are_crossed(self, draw: Any) -> Array:
        return draw.coins < self.probability


class Exchange(Mating):
    """A crossover in which mates swap some of their genes, locus for locus."""

    encodings = ("binary", "real", "integer")

    def cross(self, parents: Array, draw: Exchanges, setup: Setup) -> Array:
        return setup.genome.mix(parents, mates(parents), draw.masks)


class OnePoint(Exchange):
    """Both parents are cut at the same random place, and swap their tails."""

    kind = "one-point"
    label = "One-point"

    def cut_count(self) -> int:
        return 1

    def draw(self, dice: Dice, setup: Setup) -> Exchanges:
        gaps = max(1, setup.genome.length - 1)  # a lone gene is cut at its end, to no effect
        coins = dice.uniform(setup.pairs)
        cuts = 1 + dice.distinct(gaps, setup.pairs, min(self.cut_count(), gaps))
        return self.cut_at(coins, cuts, setup)

    def cut_at(self, coins: Array, cuts: Array, setup: Setup) -> Exchanges:
        """The record of these coins and cuts, whether drawn or given by hand."""
        crossed = coins < self.probability
        made = np.where(crossed, np.moveaxis(cuts, -1, 0), setup.genome.length)
        tails = (bits.tails(cut, setup.genome.length) for cut in made)
        swaps = reduce(np.bitwise_xor, tails)  # each cut changes sides
        return Exchanges(coins, cuts, swaps.repeat(2, axis=-2))


class NPoint(OnePoint):
    """Both parents are cut in several places and swap alternate pieces; two cuts swap a segment."""

    kind = "n-point"
    label = "n-point"

    points: Annotated[
        int,
        Parameter(
            "Points",
            "How many different places are cut; a short chromosome is cut wherever it can be.",
            low=1,
            high=100,
            unit="cuts",
            usual="2 to 4",
        ),
    ] = 2

    def cut_count(self) -> int:
        return self.points


class Uniform(Exchange):
    """A fair coin decides, gene by gene, whether the parents swap it."""

    kind = "uniform"
    label = "Uniform"

    def draw(self, dice: Dice, setup: Setup) -> Exchanges:
        coins, no_cuts = dice.uniform(setup.pairs), dice.integers(1, setup.pairs, 0)
        swaps = bits.random(dice, setup.pairs, setup.genome.length)
        swaps[coins >= self.probability] = 0
        return Exchanges(coins, no_cuts, swaps.repeat(2, axis=-2))


class NoCrossover(Crossover):
    """Children start as copies of their parents, so only mutation brings anything new."""

    kind = "none"
    label = "None"

    def cross(self, parents: Array, draw: Any, setup: Setup) -> Array:
        return parents


def mates(pool: Array) -> Array:
    """For each member of the pool (runs, 2 x pairs, ...), its mate's entry."""
    return pool.take(_neighbours(pool.shape[1]), axis=1)


@cache
def _neighbours(count: int) -> Array:
    """1, 0, 3, 2, ..."""
    return np.arange(count) ^ 1
