"""A run at one moment: all that views and exports need, and safe to hand to another thread."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from engine import __version__
from engine.evolution import Evolution
from engine.history import History
from engine.operators.stage import Generation, Setup
from engine.population import Array, Population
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

    @property
    def recipe(self) -> Settings:
        """Settings that repeat the run. Rules that were set too late would end it sooner."""
        stop, maximizes = self.settings.stop, self.settings.problem.maximizes
        if any(rows[:-1].any() for rows in stop.met(self.log, maximizes, seconds=-1).values()):
            return self.settings.model_copy(update={"stop": Stop(generations=self.number)})
        return self.settings

    def generations(self, first: int = 0) -> Iterator[Generation]:
        """The full record of each generation from `first` on, made again from a checkpoint."""
        evolution = Evolution(self.settings, [self.settings.seed])
        number, population = self.history.checkpoint(first - 1) if first else (-1, Population())
        while number < self.number:
            # Reach the first one wanted without drawing far past it; then take longer strides.
            most = first - number if number < first else self.number - number
            for generation in evolution.stretch(population, number + 1, most):
                number, population = number + 1, generation.population
                if number >= first:
                    yield generation

    def result(self) -> dict[str, Any]:
        """The outcome as plain data."""
        last = self.log[-1]
        found = bool(np.isfinite(last["best_so_far"]))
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
            "metrics": {},
        }
