"""Measuring fitness."""

from typing import NamedTuple

import numpy as np

from engine.dice import Dice
from engine.operators.stage import Generation, NoDraw, Setup, Stage
from engine.population import Array, Population


class Noise(NamedTuple):
    errors: Array  # (runs, individuals): added to the true fitness


class Evaluate(Stage):
    """Score every child."""

    stream = "noise"

    def draw(self, dice: Dice, setup: Setup) -> Noise | NoDraw:
        return _noise(dice, setup, setup.brood)

    def apply(self, generation: Generation, draw: Noise | NoDraw, setup: Setup) -> None:
        children = generation.children
        generation.children = Population(children, score=_score(children.genes, draw, setup))
        generation.evaluations += setup.brood


class Reevaluate(Stage):
    """Score the survivors from the last generation again, so that a lucky reading cannot last."""

    stream = "noise"

    def draw(self, dice: Dice, setup: Setup) -> Noise | NoDraw:
        return _noise(dice, setup, setup.size)

    def apply(self, generation: Generation, draw: Noise | NoDraw, setup: Setup) -> None:
        population = generation.population
        old = generation.survivors < generation.previous.size
        score = np.where(old, _score(population.genes, draw, setup), population.score)
        generation.population = Population(population, score=score)
        generation.evaluations += old.sum(axis=1)


def _noise(dice: Dice, setup: Setup, count: int) -> Noise | NoDraw:
    deviation = setup.problem.deviation
    return Noise(deviation * dice.normal(count)) if deviation else NoDraw()


def _score(genes: Array, noise: Noise | NoDraw, setup: Setup) -> Array:
    fitness = setup.problem.evaluate(setup.genome.decode(genes))
    if isinstance(noise, Noise):
        fitness = fitness + noise.errors
    return setup.problem.score(fitness)
