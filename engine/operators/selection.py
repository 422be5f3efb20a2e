"""Choosing parents. The fitter an individual, the more children it should have."""

from math import ceil
from typing import Annotated, Any, NamedTuple

import numpy as np

from engine.dice import Dice
from engine.operators.stage import Generation, Operator, Setup
from engine.operators.wheel import Spins, Wheel, spin, winners
from engine.parameters import Parameter, by_kind
from engine.population import Array, fittest, pick


class Selection(Operator):
    def choose(self, score: Array, draw: Any, setup: Setup) -> Array:
        """The places (runs, 2 x pairs) of the parents, given scores (runs, individuals)."""
        raise NotImplementedError

    def shares(self, score: Array, setup: Setup) -> Array:
        """Each individual's chance of being any one parent, given a single run's scores.

        It is for explaining the operator, which does not use it. NaN if it is not known.
        """
        return np.full(len(score), np.nan)

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        generation.parents = self.choose(generation.merit, draw, setup)
        generation.children = generation.previous.take(generation.parents)


class Roulette(Wheel, Selection):
    """A wheel with a slice for each individual, sized by fitness, is spun once for each parent."""

    kind = "roulette"
    label = "Roulette"

    def draw(self, dice: Dice, setup: Setup) -> Spins:
        return spin(dice, 2 * setup.pairs)

    def choose(self, score: Array, draw: Spins, setup: Setup) -> Array:
        return winners(self.slices(score, setup.problem.maximizes), draw.spins)

    def shares(self, score: Array, setup: Setup) -> Array:
        slices = self.slices(score[None], setup.problem.maximizes)[0]
        return slices / slices.sum()


class StochasticUniversal(Roulette):
    """The wheel is spun once, with evenly spaced pointers, so luck gives or takes under one copy.

    The pointers are shuffled, or neighbours on the wheel would always mate.
    """

    kind = "stochastic-universal"
    label = "Stochastic universal"

    def draw(self, dice: Dice, setup: Setup) -> Spins:
        count = 2 * setup.pairs
        return Spins((dice.permutation(count) + spin(dice, 1).spins) / count)


class Contests(NamedTuple):
    contestants: Array  # (runs, parents, size)


class Tournament(Selection):
    """Each parent is the fittest of a few individuals drawn at random, with replacement."""

    kind = "tournament"
    label = "Tournament"

    size: Annotated[
        int,
        Parameter(
            "Size",
            "How many compete for each place; more means stronger selection.",
            low=1,
            high=1000,
            unit="individuals",
            usual="2 to 5",
        ),
    ] = 3

    def draw(self, dice: Dice, setup: Setup) -> Contests:
        return Contests(dice.integers(setup.size, 2 * setup.pairs, self.size))

    def choose(self, score: Array, draw: Contests, setup: Setup) -> Array:
        winner = pick(score, draw.contestants).argmax(axis=2)
        return pick(draw.contestants.reshape(-1, self.size), winner.ravel()).reshape(winner.shape)

    def shares(self, score: Array, setup: Setup) -> Array:
        # To win, someone of your fitness must be drawn, and nobody fitter.
        worse, no_better = _standing(score)
        wins = (no_better / len(score)) ** self.size - (worse / len(score)) ** self.size
        return wins / (no_better - worse)


class Ranking(Selection):
    """A roulette wheel whose slices go by rank alone."""

    def slices(self, score: Array) -> Array:
        raise NotImplementedError

    def draw(self, dice: Dice, setup: Setup) -> Spins:
        return spin(dice, 2 * setup.pairs)

    def choose(self, score: Array, draw: Spins, setup: Setup) -> Array:
        return winners(self.slices(score), draw.spins)


class Rank(Ranking):
    """A roulette wheel whose slices grow evenly with rank, however large the gaps in fitness."""

    kind = "rank"
    label = "Rank"

    pressure: Annotated[
        float,
        Parameter(
            "Pressure",
            "How many copies the best can expect; the worst expects 2 minus this.",
            low=1,
            high=2,
            usual="1.5 to 2",
        ),
    ] = 1.8

    def slices(self, score: Array) -> Array:
        # Equals share the mean of their ranks. The worst has rank 0.
        ranks = [(worse + no_better - 1) / 2 for worse, no_better in map(_standing, score)]
        slope = 2 * (self.pressure - 1) / max(1, score.shape[1] - 1)
        return 2 - self.pressure + slope * np.array(ranks)

    def shares(self, score: Array, setup: Setup) -> Array:
        slices = self.slices(score[None])[0]
        return slices / slices.sum()


class BetterHalf(Ranking):
    """Only the better half breeds, with chances that fall evenly from the best down (Haupt)."""

    kind = "better-half"
    label = "Rank, better half"

    def slices(self, score: Array) -> Array:
        keep, slices = max(1, score.shape[1] // 2), np.zeros(score.shape)
        np.put_along_axis(slices, fittest(score, keep), np.arange(keep, 0, -1), axis=1)
        return slices / (keep * (keep + 1) / 2)

    def shares(self, score: Array, setup: Setup) -> Array:
        return self.slices(score[None])[0]


def _standing(score: Array) -> tuple[Array, Array]:
    """For each individual of a run, how many are worse, and how many are no better."""
    ladder = np.sort(score, kind="stable")
    return ladder.searchsorted(score, "left"), ladder.searchsorted(score, "right")


class Picks(NamedTuple):
    picks: Array  # (runs, parents): places among those who may breed


class Truncation(Selection):
    """Only the fittest part of the population breeds, and all of those have the same chance."""

    kind = "truncation"
    label = "Truncation"

    share: Annotated[
        float,
        Parameter(
            "Share",
            "The part of the population that may breed; at least the best one does.",
            low=0,
            high=1,
            usual="0.1 to 0.5",
        ),
    ] = 0.5

    def breeders(self, setup: Setup) -> int:
        return max(1, ceil(self.share * setup.size - 1e-9))

    def draw(self, dice: Dice, setup: Setup) -> Picks:
        return Picks(dice.integers(self.breeders(setup), 2 * setup.pairs))

    def choose(self, score: Array, draw: Picks, setup: Setup) -> Array:
        return pick(fittest(score, self.breeders(setup)), draw.picks)

    def shares(self, score: Array, setup: Setup) -> Array:
        breeders = fittest(score[None], self.breeders(setup))[0]
        return np.bincount(breeders, minlength=len(score)) / len(breeders)

    def note(self, setup: Setup) -> str:
        return f"The best {self.breeders(setup):,} of {setup.size:,} may breed"


class RandomSelection(Selection):
    """Everyone has the same chance to breed, whatever their fitness."""

    kind = "random"
    label = "Random"

    def draw(self, dice: Dice, setup: Setup) -> Picks:
        return Picks(dice.integers(setup.size, 2 * setup.pairs))

    def choose(self, score: Array, draw: Picks, setup: Setup) -> Array:
        return draw.picks

    def shares(self, score: Array, setup: Setup) -> Array:
        return np.full(len(score), 1 / len(score))


class Everyone(RandomSelection):
    """Everyone breeds in turn, in random pairs, whatever their fitness."""

    kind = "everyone"
    label = "Everyone in turn"

    def draw(self, dice: Dice, setup: Setup) -> Picks:
        rounds = -(-2 * setup.pairs // setup.size)
        turns = dice.uniform(rounds, setup.size).argsort(axis=-1, kind="stable")
        return Picks(turns.reshape(*turns.shape[:2], rounds * setup.size)[..., : 2 * setup.pairs])


class Courtships(NamedTuple):
    contestants: Array  # (runs, 4 x pairs, 2): the duels of a first parent and of three suitors


class Similar(Selection):
    """The first parent wins a duel. Its mate is the most similar of three more winners."""

    kind = "similar"
    label = "Similar mates"

    def draw(self, dice: Dice, setup: Setup) -> Courtships:
        return Courtships(dice.integers(setup.size, 4 * setup.pairs, 2))

    def apply(self, generation: Generation, draw: Courtships, setup: Setup) -> None:
        won = Tournament(size=2).choose(generation.merit, Contests(draw.contestants), setup)
        genes = generation.previous.take(won).genes.reshape(len(won), setup.pairs, 4, -1)
        won = won.reshape(genes.shape[:3])
        distances = setup.genome.distance(genes, genes[:, :, :1])  # from the first of each four
        mates = np.take_along_axis(won, 1 + distances[..., 1:].argmin(-1, keepdims=True), -1)
        generation.parents = np.concatenate((won[..., :1], mates), -1).reshape(len(won), -1)
        generation.children = generation.previous.take(generation.parents)


SELECTIONS = by_kind(
    *(Roulette, StochasticUniversal, Tournament, Rank, BetterHalf, Truncation),
    *(Similar, RandomSelection, Everyone),
)
