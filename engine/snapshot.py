"""A run at one moment: all that views and exports need, and safe to hand to another thread."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from engine import __version__
from engine.evolution import Evolution
from engine.history import History
from engine.operators.nudges import SelfAdaptive
from engine.operators.stage import Generation, Setup
from engine.population import Array
from engine.progress import Progress, silently
from engine.replay import Replay
from engine.settings import Settings, Stop


@dataclass(frozen=True, eq=False)
class Snapshot:
    settings: Settings
    setup: Setup
    latest: Generation
    log: Array  # a row of statistics for each generation
    champion: Array  # the genes of the best so far
    history: History
    stop_reason: str  # empty until the run has finished
    seconds: float
    elsewhere: tuple[str, ...] = ()  # the fingerprints of other computers that had a part in it
    approximate: bool = False  # made again here, and not quite as it was made there

    @property
    def number(self) -> int:
        return len(self.log) - 1

    @property
    def genes(self) -> Array:
        return self.latest.population.genes[0]

    @property
    def score(self) -> Array:
        return self.latest.population.score[0]

    @cached_property
    def fitness(self) -> Array:
        return self.settings.problem.fitness(self.score)

    @property
    def best(self) -> int | None:
        """The place of this generation's best individual, unless none is valid."""
        return int(self.score.argmax()) if np.isfinite(self.log["best"][-1]) else None

    @cached_property
    def solution(self) -> Array:
        """The best so far, decoded."""
        return self.setup.genome.decode(self.champion)

    @cached_property
    def flaw(self) -> str:
        """Why the best so far is no result, if it is not."""
        return self.setup.problem.flaw(self.solution)

    @property
    def islands(self) -> Array:
        """The one that each individual is on."""
        return np.arange(self.setup.size) // self.setup.island.size

    @property
    def migrants(self) -> Array:
        """The places of those that have just arrived from another island."""
        homes = self.latest.homes[0] if self.latest.within else np.arange(self.setup.size)
        return np.flatnonzero(homes != np.arange(self.setup.size))

    @property
    def deviations(self) -> Array | None:
        """Each gene's step size, if the individuals have their own."""
        mutation = self.settings.algorithm_after(self.number).mutation
        if not isinstance(mutation, SelfAdaptive):
            return None
        return mutation.deviations(self.latest.population["steps"][0], self.setup)

    @property
    def recipe(self) -> Settings:
        """Settings that repeat the run. Rules that were set too late would end it sooner."""
        stop, maximizes = self.settings.stop, self.settings.problem.maximizes
        if any(rows[:-1].any() for rows in stop.met(self.log, maximizes, seconds=-1).values()):
            return self.settings.model_copy(update={"stop": Stop(generations=self.number)})
        return self.settings

    @property
    def as_far_as_it_went(self) -> Settings:
        """The recipe, ending here even if the clock or the user ended the run."""
        if self.stop_reason not in ("", "seconds", "interrupted"):
            return self.recipe
        return self.settings.model_copy(update={"stop": Stop(generations=self.number)})

    def replay(self) -> Replay:
        return Replay(self.settings, self.history)

    def generations(self, first: int = 0, progress: Progress = silently) -> Iterator[Generation]:
        """The full record of each generation from `first` on."""
        return self.replay().forwards(first, self.number, progress)

    def at(self, number: int, progress: Progress = silently) -> "Snapshot":
        """The run as it was at an earlier generation."""
        if number == self.number:
            return self
        replay = self.replay()
        # What another computer made is to be trusted if it leads on to the next checkpoint.
        ahead = min(number + -number % self.history.stride, self.number)
        made = replay.forwards(number, ahead if self.elsewhere else number, progress)
        latest = next(made)
        approximate = latest.missed or any(generation.missed for generation in made)
        champion, found = self.champion, number - int(self.log["stall"][number])
        if found != self.number - self.log["stall"][-1]:
            source = latest if found == number else replay.one(max(0, found), progress)
            champion = source.champions(np.array([0]))[0]
        return replace(
            self,
            setup=self.settings.setup(self.settings.algorithm_after(number)),
            latest=latest,
            log=self.log[: number + 1],
            champion=champion,
            history=self.history.until(number),
            stop_reason="",
            seconds=self.seconds * number / self.number,
            approximate=approximate,
        )

    def after(self, number: int, progress: Progress = silently) -> Generation:
        """The generation that follows a given one: from history, or else as it is going to be."""
        if number < self.number:
            return self.replay().one(number + 1, progress)
        evolution = Evolution(self.settings, [self.settings.seed])
        return evolution.stretch(self.latest.population, number + 1, 1)[0]

    def result(self) -> dict[str, Any]:
        """The outcome as plain data."""
        last = self.log[-1]
        found = bool(np.isfinite(last["best_so_far"])) and not self.flaw
        metrics = {} if self.flaw else self.setup.problem.metrics(self.solution)
        plain = {name: x if np.isfinite(x) else None for name, x in metrics.items()}
        return {
            "version": __version__,
            "seed": self.settings.seed,
            "goal": self.settings.problem.direction,
            "generations": self.number,
            "evaluations": int(last["evaluations"]),
            "invalid": int(last["invalid"]),
            "stop_reason": self.stop_reason,
            "best_fitness": float(last["best_so_far"]) if found else None,
            "best_solution": self.setup.genome.solution(self.champion) if found else None,
            "seconds": self.seconds,
            "metrics": plain | ({"moves": int(last["moves"])} if last["moves"] else {}),
        }
