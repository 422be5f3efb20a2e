"""Mutations that put a whole new individual in a child's place."""

from typing import Annotated, NamedTuple

import numpy as np

from engine.dice import Dice
from engine.operators.evaluation import true_score
from engine.operators.mutation import PROBABILITY, Mutation, PerChild
from engine.operators.stage import Generation, Setup
from engine.population import Array, fittest
from engine.problems.base import NumericProblem


class Newcomers(NamedTuple):
    coins: Array  # (runs, children)
    genes: Array  # (runs, children, ...)


class Renew(PerChild):
    """A child that mutates is replaced by a random individual."""

    kind = "renew"
    label = "New individual"
    outcome = "renewal"

    probability: Annotated[float, PROBABILITY] = 1.0

    def draw(self, dice: Dice, setup: Setup) -> Newcomers:
        return Newcomers(dice.uniform(setup.brood), setup.genome.random(dice, setup.brood))

    def mutate(self, generation: Generation, draw: Newcomers, setup: Setup) -> Array:
        mutates = draw.coins[..., None] < self.probability
        return np.where(mutates, draw.genes, generation.children.genes)


class Newcomer(NamedTuple):
    genes: Array  # (runs, 1, ...)


class ReplaceWorst(Mutation):
    """The worst child is replaced by a random individual, at the cost of one more evaluation."""

    kind = "replace-worst"
    label = "Replace the worst"
    measures = True

    def changes_per_child(self, length: int) -> float:
        return np.nan

    def draw(self, dice: Dice, setup: Setup) -> tuple[Array, ...]:
        return Newcomer(setup.genome.random(dice, 1))

    def newcomer(self, generation: Generation, draw: tuple[Array, ...], worst: Array) -> Array:
        return draw[0][:, 0]

    def mutate(self, generation: Generation, draw: tuple[Array, ...], setup: Setup) -> Array:
        genes = generation.children.genes.copy()
        worst = true_score(genes, setup).argmin(axis=1)
        genes[np.arange(len(genes)), worst] = self.newcomer(generation, draw, worst)
        generation.evaluations += 1
        return genes

    def note(self, setup: Setup) -> str:
        return "One child in each generation"


class Pull(NamedTuple):
    loci: Array  # (runs,)
    shares: Array  # (runs,): of the way to the goal


class TowardGoal(ReplaceWorst):
    """The worst child becomes a copy of the best, with one gene moved toward the optimum.

    It knows the goal, so it is no fair rival to the others.
    """

    kind = "toward-goal"
    label = "Toward the goal"
    encodings = ("real",)

    @classmethod
    def lacks(cls, setup: Setup) -> str:
        problem = setup.problem
        is_known = isinstance(problem, NumericProblem) and problem.knows_optimum
        return super().lacks(setup) or ("" if is_known else "a problem whose optimum is known")

    def draw(self, dice: Dice, setup: Setup) -> Pull:
        return Pull(dice.integers(setup.genome.length), dice.uniform())

    def newcomer(self, generation: Generation, draw: tuple[Array, ...], worst: Array) -> Array:
        previous, setup, (loci, shares) = generation.previous, generation.setup, draw
        optimum = setup.problem.optimum()
        generation.cloned = worst, previous.score.argmax(axis=1)
        assert optimum
        best = previous.take(fittest(previous.score, 1)).genes[:, 0]
        runs = np.arange(len(best))
        best[runs, loci] += shares * (optimum.places[0, loci] - best[runs, loci])
        return best.clip(setup.genome.low, setup.genome.high)
