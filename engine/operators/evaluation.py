"""Measuring fitness."""

from typing import Any, NamedTuple

import numpy as np

from engine.dice import Dice
from engine.operators.stage import Generation, NoDraw, Setup, Stage
from engine.population import Array, Population


class Noise(NamedTuple):
    errors: Array  # (runs, individuals): added to the true fitness


class Recorded(NamedTuple):
    """In a replay, the scores that were measured the first time."""

    score: Array
    noise: Noise | NoDraw


class Evaluate(Stage):
    """Score every child."""

    stream = "noise"

    def draw(self, dice: Dice, setup: Setup) -> Noise | NoDraw:
        return _noise(dice, setup, setup.brood)

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        children = generation.children
        generation.children = Population(children, score=measure(children.genes, draw, setup))
        generation.evaluations += setup.brood


class Reevaluate(Stage):
    """Score the survivors from the last generation again, so that a lucky reading cannot last."""

    stream = "noise"

    def draw(self, dice: Dice, setup: Setup) -> Noise | NoDraw:
        return _noise(dice, setup, setup.size)

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        population = generation.population
        old = generation.survivors < generation.previous.size
        score = np.where(old, measure(population.genes, draw, setup), population.score)
        generation.population = Population(population, score=score)
        generation.evaluations += old.sum(axis=1)


def _noise(dice: Dice, setup: Setup, count: int) -> Noise | NoDraw:
    deviation = setup.problem.deviation
    return Noise(deviation * dice.normal(count)) if deviation else NoDraw()


def measure(genes: Array, draw: Recorded | Noise | NoDraw, setup: Setup) -> Array:
    """The scores of some chromosomes."""
    if isinstance(draw, Recorded):
        return draw.score.reshape(genes.shape[:-1])
    fitness = setup.problem.evaluate(setup.genome.decode(genes))
    if isinstance(draw, Noise):
        fitness = fitness + draw.errors.reshape(fitness.shape)
    return setup.problem.score(fitness)


def true_score(genes: Array, setup: Setup) -> Array:
    """Without noise."""
    return measure(genes, NoDraw(), setup)
