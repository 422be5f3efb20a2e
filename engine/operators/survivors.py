"""Choosing who makes up the next population, from the parents' generation and the children."""

from functools import lru_cache
from typing import Annotated, Any

import numpy as np

from engine.dice import Dice
from engine.errors import SettingError
from engine.operators.stage import Generation, Setup, Stage
from engine.operators.wheel import Spins, Wheel, spin, winners
from engine.parameters import Kind, Parameter, by_kind
from engine.population import Array, fittest


class Survivors(Kind, Stage):
    def brood(self, size: int, elites: int) -> int:
        """How many children a generation needs."""
        return size


class Generational(Survivors):
    """The children replace the whole population, except for its elites."""

    kind = "generational"
    label = "Children and elites"

    def brood(self, size: int, elites: int) -> int:
        return size - elites

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        previous = generation.previous
        staying = fittest(previous.score, setup.size - setup.brood)
        children = _places(len(staying), setup.size, setup.brood)
        generation.survivors = np.concatenate((staying, children), 1)
        generation.population = previous.take(staying).join(generation.children)


class SteadyState(Generational):
    """Only a few children are made at a time, and they replace the worst individuals."""

    kind = "steady-state"
    label = "Steady state"

    children: Annotated[
        int,
        Parameter(
            "Children",
            "How many children are made in each generation.",
            low=1,
            high=100_000,
            unit="per generation",
            usual="1 or 2",
        ),
    ] = 1

    def brood(self, size: int, elites: int) -> int:
        if self.children > size - elites:
            raise SettingError(
                "algorithm.survivors.children",
                f"must be at most {size - elites:,}, the population less its elites.",
            )
        return self.children


class Contest(Survivors):
    """A rule under which parents and children compete on equal terms."""

    def choose(self, score: Array, draw: Any, setup: Setup) -> Array:
        """The places (runs, size) of the survivors, from the old scores and then the children's."""
        raise NotImplementedError

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        everyone = generation.previous.join(generation.children)
        generation.survivors = self.choose(everyone.score, draw, setup)
        generation.population = everyone.take(generation.survivors)


class Best(Contest):
    """Parents and children compete, and the fittest survive. A child wins a tie."""

    kind = "best"
    label = "Best of both"

    def choose(self, score: Array, draw: Any, setup: Setup) -> Array:
        # Ranked from the far end, so that on a plateau the population can still drift.
        return score.shape[1] - 1 - fittest(score[:, ::-1], setup.size)


class RouletteSurvivors(Wheel, Contest):
    """Parents and children share a wheel, which is spun for each place that no elite takes."""

    kind = "roulette"
    label = "Roulette of both"

    def draw(self, dice: Dice, setup: Setup) -> Spins:
        return spin(dice, setup.size - setup.elites)

    def choose(self, score: Array, draw: Spins, setup: Setup) -> Array:
        lucky = winners(self.slices(score, setup.problem.maximizes), draw.spins)
        return np.concatenate((fittest(score, setup.elites), lucky), axis=1)


@lru_cache(maxsize=4)
def _places(runs: int, first: int, count: int) -> Array:
    return np.tile(np.arange(first, first + count), (runs, 1))


SURVIVORS = by_kind(Generational, Best, RouletteSurvivors, SteadyState)
