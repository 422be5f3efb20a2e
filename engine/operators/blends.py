"""Crossing real numbers. Each child moves some share of the way from its parent to the mate."""

from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np

from engine.dice import SMALL, Dice
from engine.encodings.numbers import Reals
from engine.operators.crossover import Mating, mates
from engine.operators.stage import Setup
from engine.parameters import Parameter
from engine.population import Array

_REACH = Parameter(
    "Reach",
    "How far past its parents a child can land, as a share of the distance between them.",
    low=0,
    high=2,
    usual="0.25 to 0.5",
)


class Blends(NamedTuple):
    coins: Array  # (runs, pairs)
    weights: Array  # (runs, pairs, genes or 1): 0 stays at the parent, and 1 reaches the mate


class Blending(Mating):
    encodings = ("real",)

    def weights(self, dice: Dice, setup: Setup) -> Array:
        raise NotImplementedError

    def draw(self, dice: Dice, setup: Setup) -> Blends:
        coins, weights = dice.uniform(setup.pairs), self.weights(dice, setup)
        weights[coins >= self.probability] = 0
        return Blends(coins, weights)

    def cross(self, parents: Array, draw: Blends, setup: Setup) -> Array:
        assert isinstance(setup.genome, Reals)
        children = mates(parents)
        children -= parents
        children *= draw.weights.repeat(2, axis=1)
        children += parents
        return setup.genome.confine(children)


class Arithmetic(Blending):
    """The children are weighted means of their parents, with one random weight for all genes."""

    kind = "arithmetic"
    label = "Arithmetic"

    def weights(self, dice: Dice, setup: Setup) -> Array:
        return dice.uniform(setup.pairs, 1).copy()


class Line(Blending):
    """The children lie on the line through their parents, between them or a little beyond."""

    kind = "line"
    label = "Line"

    reach: Annotated[float, _REACH] = 0.25

    def weights(self, dice: Dice, setup: Setup) -> Array:
        return dice.uniform(setup.pairs, 1) * (1 + 2 * self.reach) - self.reach


class Blend(Blending):
    """BLX-α: each gene is drawn by itself, from between the parents' or a little beyond."""

    kind = "blend"
    label = "Blend (BLX)"

    reach: Annotated[float, _REACH] = 0.5

    def weights(self, dice: Dice, setup: Setup) -> Array:
        return dice.uniform(setup.pairs, setup.genome.length) * (1 + 2 * self.reach) - self.reach


class SimulatedBinary(Blending):
    """SBX: half the genes land near one parent's or the other's, as under one-point on bits."""

    kind = "sbx"
    label = "Simulated binary"

    eta: Annotated[
        float,
        Parameter("Index η", "The higher, the nearer to their parents.", 1, 1000, usual="2 to 20"),
    ] = 15.0

    def weights(self, dice: Dice, setup: Setup) -> Array:
        return _sbx_weights(self.eta).take(dice.small_integers(setup.pairs, setup.genome.length))


@lru_cache(maxsize=8)
def _sbx_weights(eta: float) -> Array:
    """Equally likely weights, since picking one costs far less than raising to a power.

    Children are β times as far apart as their parents, and β is as often over 1 as under it.
    """
    count = SMALL // 8
    under = ((np.arange(count) + 0.5) / count) ** (1 / (eta + 1))
    beta = np.concatenate((under, 1 / under))
    return np.concatenate((0.5 - beta / 2, 0.5 + beta / 2, np.zeros(SMALL // 2)))
