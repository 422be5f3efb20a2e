"""Runs that differ only in their seeds, advancing together until each meets a stopping rule."""

from collections.abc import Iterator, Sequence
from math import ceil, inf
from time import perf_counter
from typing import NamedTuple

import numpy as np

from engine import limits
from engine.analysis.statistics import Log, summarize, tally
from engine.evolution import Evolution
from engine.history import shelved
from engine.operators.stage import Generation
from engine.population import Array, Population
from engine.progress import stop_if_asked
from engine.settings import Settings


class Leg(NamedTuple):
    """Some consecutive generations of the runs that were still going."""

    runs: Array  # their places in the batch
    rows: Array  # (generations, runs), of the log; a run that stopped repeats its last
    generations: list[Generation]
    shelves: dict[str, Array]  # the same as arrays, if the batch is thorough


class Batch:
    """It keeps only where each run has got to. Unless `thorough`, its rows are just the tally."""

    def __init__(self, settings: Settings, seeds: Sequence[int], thorough: bool = False) -> None:
        self.settings = settings
        self.number = -1  # of the latest generation
        self.seconds = 0.0
        self.rows = Log(len(seeds)).last  # each run's latest
        self.reasons = np.full(len(seeds), "", object)  # why each has stopped
        self.evolution = Evolution(settings, seeds)
        genome = self.evolution.era(0).setup.genome
        self.champions = np.zeros((len(seeds), genome.width), genome.dtype)  # the best so far
        self._thorough = thorough or settings.stop.uniform
        self._going = np.arange(len(seeds))
        self._population = Population()
        self._pace = inf  # seconds for a generation

    @property
    def finished(self) -> bool:
        return not len(self._going)

    def resume(self, population: Population, row: Array, champion: Array, seconds: float) -> None:
        """Put a batch of one run where that run had got to."""
        self.number, self.seconds = int(row["generation"]), seconds
        self.rows[0], self.champions[0] = row, champion
        self._population = population
        self._retire(self._stop(self.rows[None], seconds))

    def legs(self, most: int = limits.GENERATIONS) -> Iterator[Leg]:
        while not self.finished:
            stop_if_asked()
            yield self.advance(most)

    def advance(self, most: int = limits.GENERATIONS, seconds: float = 0.05) -> Leg:
        """Make at least one more generation, and up to `most` if they fit in about that time."""
        started, runs = perf_counter(), self._going
        most = min(most, self._worth_making(seconds))
        generations = self.evolution.stretch(self._population, self.number + 1, most)
        setup, before = self.evolution.era(self.number + 1).setup, self.rows[runs]
        if shelves := shelved(generations) if self._thorough else {}:
            rows = summarize(generations, shelves, before, setup)
        else:
            rows = tally(generations, before, setup)
        rows = self._stop(rows, self.seconds + perf_counter() - started)
        self._crown(generations, rows[-1])
        self._population = generations[len(rows) - 1].population
        self.number += len(rows)
        self._retire(rows)
        elapsed = perf_counter() - started
        self.seconds += elapsed
        self._pace = elapsed / len(generations)
        return Leg(runs, rows, generations[: len(rows)], shelves)

    def _worth_making(self, seconds: float) -> int:
        """How many generations there is time for, and no rule is sure to cut off."""
        stop = self.settings.stop
        if stop.seconds is not None:
            seconds = min(seconds, stop.seconds - self.seconds)
        most = min(int(seconds / self._pace), stop.last_generation - self.number)
        if stop.evaluations is None:
            return most
        left = stop.evaluations - self.rows["evaluations"][self._going].min()
        return min(most, ceil(left / self.evolution.era(self.number + 1).setup.brood))

    def _stop(self, rows: Array, seconds: float) -> Array:
        """Note why runs stop in these rows, and drop whatever each made after that."""
        rules = self.settings.stop.met(rows, self.settings.problem.maximizes, seconds)
        met = np.array(list(rules.values()))  # (rules, generations, runs)
        over = np.logical_or.reduce(met)
        if not len(stopping := np.flatnonzero(over.any(axis=0))):
            return rows
        over[-1] = True
        ends = over.argmax(axis=0)
        first_rules = met[:, ends[stopping], stopping].argmax(axis=0)
        self.reasons[self._going[stopping]] = np.array(list(rules), object)[first_rules]
        if ends.min() == ends.max():
            return rows[: ends[0] + 1]
        return np.take_along_axis(rows, np.minimum(np.arange(ends.max() + 1)[:, None], ends), 0)

    def _crown(self, generations: list[Generation], rows: Array) -> None:
        """Note the genes of each run's best so far, if it is in one of these generations."""
        found_in = rows["generation"] - rows["stall"] - (self.number + 1)
        for index in set(found_in[found_in >= 0].tolist()):
            runs = found_in == index
            self.champions[self._going[runs]] = generations[index].champions(runs)

    def _retire(self, rows: Array) -> None:
        self.rows[self._going] = rows[-1]
        if not (staying := self.reasons[self._going] == "").all():
            self._going, self._population = self._going[staying], self._population.of(staying)
            self.evolution.narrow(staying)
