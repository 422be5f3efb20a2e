"""Choosing who makes up the next population, from the parents' generation and the children."""

from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np

from engine import limits
from engine.dice import Dice
from engine.errors import SettingError
from engine.operators.stage import Generation, Operator, Setup, Stage
from engine.operators.wheel import Spins, Wheel, spin, winners
from engine.parameters import Parameter, by_kind
from engine.population import Array, Population, fittest, pick

_CHILDREN = Parameter(
    "Children",
    "How many children are made in each generation: an evolution strategy's λ.",
    low=1,
    high=limits.INDIVIDUALS,
    blank="as many",
)


class Survivors(Operator):
    has_elites: ClassVar[bool] = True

    def kept(self, size: int, elites: int) -> int:
        """How many parents join the children before mutation."""
        return 0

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


class KeepHalf(Generational):
    """The better half stays, and mutates like the children, except for the elites (Haupt)."""

    kind = "keep-half"
    label = "Better half stays"

    def kept(self, size: int, elites: int) -> int:
        return max(0, size // 2 - elites)

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        super().apply(generation, draw, setup)
        if setup.kept:  # those that nothing has changed are still themselves, and cost nothing
            before, children = generation.previous.take(generation.copied), generation.children
            same = (children.genes[:, setup.bred :] == before.genes).all(axis=-1)
            generation.spared = np.pad(same, ((0, 0), (setup.bred, 0)))
            score = children.score.copy()
            score[generation.spared] = before.score[same]
            generation.children = Population(children, score=score)
            np.copyto(generation.survivors[:, -setup.kept :], generation.copied, where=same)
            everyone = generation.previous.join(generation.children)
            generation.population = everyone.take(generation.survivors)
            generation.evaluations = generation.evaluations - same.sum(axis=1)


class Rejoin(Stage):
    """The parents that are kept take their place among the children, to mutate with them."""

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        previous = generation.previous
        generation.copied = fittest(previous.score, setup.elites + setup.kept)[:, setup.elites :]
        copies = previous.take(generation.copied)
        generation.crossed = generation.children = generation.children.join(copies)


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
    has_elites = False

    children: Annotated[int | None, _CHILDREN] = None

    def brood(self, size: int, elites: int) -> int:
        return self.children or size

    def choose(self, score: Array, draw: Any, setup: Setup) -> Array:
        # Ranked from the far end, so that on a plateau the population can still drift.
        return score.shape[1] - 1 - fittest(score[:, ::-1], setup.size)


class Distinct(Best):
    """The fittest of parents and children survive, but only one of any that are equally fit."""

    kind = "distinct"
    label = "Best, no duplicates"

    def choose(self, score: Array, draw: Any, setup: Setup) -> Array:
        ladder = score.shape[1] - 1 - fittest(score[:, ::-1], score.shape[1])
        ranked = pick(score, ladder)
        # The same tour from another start adds up with other rounding.
        repeats = np.isclose(ranked, np.roll(ranked, 1, axis=1), rtol=1e-13, atol=0)
        repeats[:, 0] = False
        repeats |= ranked == -np.inf
        return pick(ladder, repeats.argsort(axis=1, kind="stable")[:, : setup.size])


class BestChildren(Contest):
    """There are more children than places, and only the best of them survive: (μ, λ)."""

    kind = "best-children"
    label = "Best of the children"
    has_elites = False

    children: Annotated[int | None, replace(_CHILDREN, blank="7 × as many")] = None

    def brood(self, size: int, elites: int) -> int:
        if self.children and self.children < size:
            raise SettingError(
                "algorithm.survivors.children", f"must be at least the population of {size:,}."
            )
        return self.children or 7 * size

    def choose(self, score: Array, draw: Any, setup: Setup) -> Array:
        return setup.size + fittest(score[:, setup.size :], setup.size)


class Opponents(NamedTuple):
    opponents: Array  # (runs, old and young, count)


class MostWins(Contest):
    """Parents and children each meet some random opponents, and those with most wins survive."""

    kind = "most-wins"
    label = "Most wins"
    has_elites = False

    opponents: Annotated[
        int, Parameter("Opponents", "How many each one meets: q.", 1, 100, usual="5 to 10")
    ] = 10

    def draw(self, dice: Dice, setup: Setup) -> Opponents:
        return Opponents(dice.integers(2 * setup.size, 2 * setup.size, self.opponents))

    def choose(self, score: Array, draw: Opponents, setup: Setup) -> Array:
        wins = (score[..., None] >= pick(score, draw.opponents)).sum(axis=-1)
        return np.lexsort((-score, -wins))[:, : setup.size]


class Duel(Contest):
    """Each child takes its own parent's place, if it is at least as fit."""

    kind = "duel"
    label = "Child or its parent"
    has_elites = False

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        previous, children = generation.previous, generation.children
        parents = generation.parents[:, : setup.size]
        runs, winners = np.nonzero(children.score >= pick(previous.score, parents))
        survivors = _places(len(parents), 0, setup.size).copy()
        np.maximum.at(survivors, (runs, parents[runs, winners]), setup.size + winners)
        generation.survivors = survivors
        generation.population = previous.join(children).take(survivors)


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


SURVIVORS = by_kind(
    *(Generational, SteadyState, KeepHalf),
    *(Best, Distinct, BestChildren, RouletteSurvivors, MostWins, Duel),
)
