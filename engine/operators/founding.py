"""Making generation 0, which has no parents."""

from typing import Any, NamedTuple

import numpy as np

from engine.dice import Dice
from engine.operators.stage import Generation, Setup, Stage
from engine.population import Array, Population


class Founders(NamedTuple):
    genes: Array  # (runs, individuals, ...)


class Found(Stage):
    """Draw the first individuals at random."""

    def draw(self, dice: Dice, setup: Setup) -> Founders:
        return Founders(setup.genome.random(dice, setup.size))

    def apply(self, generation: Generation, draw: Founders, setup: Setup) -> None:
        generation.children = Population(genes=draw.genes)


class FoundEvenly(Found):
    """A Latin hypercube: each variable's range is cut into equal parts, a founder in each."""

    def draw(self, dice: Dice, setup: Setup) -> Founders:
        shape = setup.genome.dimensions, setup.size
        parts = dice.uniform(*shape).argsort(axis=-1, kind="stable")
        shares = (parts + dice.uniform(*shape)) / setup.size
        return Founders(setup.genome.from_shares(shares.swapaxes(-1, -2).copy()))


class GiveSteps(Stage):
    """Every founder starts with the mutation's own step size."""

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        generation.children["steps"] = np.ones_like(generation.children.genes)


class Settle(Stage):
    """All the founders survive."""

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        generation.population = generation.children
        generation.survivors = np.indices(generation.children.score.shape)[1]
