"""Islands: equal parts of the population that breed apart, and now and then exchange their best.

To the other operators each island is simply a run of its own, in a larger batch.
"""

from copy import copy
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from engine import limits
from engine.errors import SettingError
from engine.operators.stage import Generation, Operator, Setup, Stage
from engine.parameters import Parameter, by_kind
from engine.population import Array, fittest, pick, starts

_USUAL = 6


class Islands(Operator):
    """Everyone can mate with everyone."""

    kind = "none"
    label = "None"

    def number(self, population: int) -> int:
        return 1

    def around(self, stages: list[Stage], setup: Setup) -> list[Stage]:
        return stages


class Ring(Islands):
    """Each island's best replace the next one's worst, all at the same moment."""

    kind = "ring"
    label = "A ring"

    count: Annotated[
        int | None,
        Parameter(
            "Count",
            "How many islands there are. It must divide the population.",
            low=1,
            high=1000,
            usual="4 to 8",
            blank=f"about {_USUAL}",
        ),
    ] = None
    interval: Annotated[
        int,
        Parameter(
            "Interval",
            "How often there is a migration; 0 for never.",
            low=0,
            high=limits.GENERATIONS,
            unit="generations",
            usual="5 to 50",
        ),
    ] = 10
    migrants: Annotated[
        int, Parameter("Migrants", "How many go from one island to another.", 1, limits.INDIVIDUALS)
    ] = 1

    def sources(self, count: int) -> Array:
        """For each island, those that send to it: (islands, senders)."""
        return (np.arange(count)[:, None] - 1) % count

    def number(self, population: int) -> int:
        fitting = [n for n in range(1, 2 * _USUAL) if population % n == 0 and population > n]
        fitting = [n for n in fitting if self._arrivals(n) < population // n]
        count = self.count or min(fitting, key=lambda n: abs(n - _USUAL), default=1)
        if population % count or (count > 1 and population == count):
            raise SettingError(
                "algorithm.islands.count",
                f"must split the population of {population:,} into equal islands of 2 or more.",
            )
        if (arrivals := self._arrivals(count)) >= population // count:
            raise SettingError(
                "algorithm.islands.migrants",
                f"would bring {arrivals:,} to an island of {population // count:,}; use fewer "
                "migrants, fewer islands or more individuals.",
            )
        return count

    def _arrivals(self, count: int) -> int:
        return self.migrants * self.sources(count).shape[1] if self.interval and count > 1 else 0

    def around(self, stages: list[Stage], setup: Setup) -> list[Stage]:
        if setup.islands == 1:
            return stages
        return [_Scatter(setup.islands), *stages, _Gather(self, setup.islands)]

    def homes(self, score: Array, count: int, number: int) -> Array:
        """For each place (runs, individuals), where its holder was before any migration."""
        runs, size = len(score) // count, score.shape[1]
        homes = np.tile(np.arange(count * size).reshape(count, size), (runs, 1))
        if self.interval and number % self.interval == 0:
            ladder = fittest(score, size)
            best = pick(homes, ladder[:, : self.migrants]).reshape(runs, count, -1)
            arrivals = best[:, self.sources(count)].reshape(len(score), -1)
            np.put_along_axis(homes, ladder[:, size - arrivals.shape[1] :], arrivals, axis=1)
        return homes.reshape(runs, -1)

    def implied(self, setup: Setup) -> dict[str, int]:
        return {"count": setup.islands}

    def note(self, setup: Setup) -> str:
        return f"{setup.islands:,} of {setup.island.size:,} individuals each"


class Full(Ring):
    """Each island's best go to every other island, in place of its worst."""

    kind = "full"
    label = "All connected"

    def sources(self, count: int) -> Array:
        return (np.arange(count)[:, None] - np.arange(1, count)) % count


@dataclass
class _Scatter(Stage):
    count: int

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        runs = len(generation.previous.score)
        generation.previous = generation.previous.regroup(runs * self.count)


@dataclass
class _Gather(Stage):
    """Migrate, and make one population of the islands again."""

    islands: Ring
    count: int

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        within = generation.within = copy(generation)
        runs, local = len(within.survivors) // self.count, within.survivors
        old, young = (np.tile(starts(self.count, n), (runs, 1)) for n in (setup.size, setup.brood))
        young += (self.count - 1) * setup.size
        survivors = (local + np.where(local < setup.size, old, young)).reshape(runs, -1)
        homes = self.islands.homes(within.population.score, self.count, generation.number)
        generation.homes, generation.survivors = homes, pick(survivors, homes)
        generation.spared = np.reshape(within.spared, (runs, -1)) if setup.kept else False
        generation.previous = within.previous.regroup(runs)
        generation.children = within.children.regroup(runs)
        generation.population = within.population.regroup(runs).take(homes)
        generation.evaluations, generation.moves = (
            np.broadcast_to(each, len(local)).reshape(runs, -1).sum(axis=1)
            for each in (within.evaluations, within.moves)
        )


ISLANDS = by_kind(Islands, Ring, Full)
