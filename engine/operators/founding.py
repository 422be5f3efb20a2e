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


class Settle(Stage):
    """All the founders survive."""

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        generation.population = generation.children
        generation.survivors = np.indices(generation.children.score.shape)[1]
