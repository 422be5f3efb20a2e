"""A run in progress: it advances, keeps its log and history, and knows when to stop."""

from collections.abc import Sequence
from time import perf_counter

import numpy as np

from engine import limits
from engine.analysis.statistics import Log, summarize
from engine.evolution import Evolution
from engine.history import History, shelved
from engine.operators.stage import Generation
from engine.population import Array, Population
from engine.settings import Algorithm, Settings, Stop
from engine.snapshot import Snapshot


class Run:
    """One run, or a batch of them that differ only in their seeds.

    It starts at generation 0 of some settings, or goes on from a snapshot.
    """

    def __init__(
        self,
        start: Settings | Snapshot,
        seeds: Sequence[int] | None = None,
        budget: int = limits.HISTORY_BYTES,
    ) -> None:
        self.settings = start if isinstance(start, Settings) else start.settings
        self.seeds = [self.settings.seed] if seeds is None else seeds
        self.number = -1  # of the latest generation
        self.seconds = 0.0
        self._log = Log(len(self.seeds))
        self._ends = np.zeros(len(self.seeds), int)  # each run's last generation so far
        self._reasons = np.full(len(self.seeds), "", object)
        self._pace = np.inf  # seconds for a generation
        self._elsewhere: tuple[str, ...] = ()
        started = perf_counter()
        self._evolution = Evolution(self.settings, self.seeds)
        if isinstance(start, Snapshot):
            self._resume(start, budget)
            return
        founders = self._evolution.stretch(Population(), 0, 1)
        litter = self._evolution.era(1).setup.litter
        shelves = shelved(founders) | {"brood": np.empty((1, len(self.seeds), litter))}
        self.history: History = History(shelves).with_room(budget)
        self._champions: Array = founders[0].population.genes[:, 0]
        self._accept(founders, started)

    @property
    def finished(self) -> bool:
        return bool(self._reasons.all())

    def advance(self, most: int = limits.GENERATIONS, seconds: float = 0.05) -> None:
        """Make at least one more generation, and up to `most` if they fit in about that time."""
        if self.finished:
            return
        started = perf_counter()
        stop = self.settings.stop
        if stop.seconds is not None:
            seconds = min(seconds, stop.seconds - self.seconds)
        most = min(most, int(seconds / self._pace), stop.last_generation - self.number)
        self._accept(
            self._evolution.stretch(self._latest.population, self.number + 1, most), started
        )

    def finish(self) -> None:
        while not self.finished:
            self.advance()

    def change(self, algorithm: Algorithm) -> None:
        """Make the generations from now on another way. The settings record the change."""
        self.settings = self.settings.changed(self.number, algorithm)
        self._evolution = Evolution(self.settings, self.seeds)

    def stop_at(self, stop: Stop) -> None:
        """Take other stopping rules, which may end a single run at once or let it go on."""
        self.settings = self.settings.model_copy(update={"stop": stop})
        self._reasons[:] = ""
        self._check_stops(self._log.rows[-1:], self.seconds)

    def log(self, run: int = 0) -> Array:
        """A run's statistics, a row for each generation until it stopped."""
        return self._log.rows[: self._ends[run] + 1, run]

    def champion(self, run: int = 0) -> Array:
        """The genes of the best individual that a run has seen."""
        return self._champions[run]

    def stop_reason(self, run: int = 0) -> str:
        return str(self._reasons[run])

    def snapshot(self) -> Snapshot:
        """A single run as it is now."""
        return Snapshot(
            settings=self.settings,
            setup=self._evolution.era(self.number + 1).setup,
            latest=self._latest,
            log=self.log(),
            champion=self.champion(),
            history=self.history.until(self.number),
            stop_reason=self.stop_reason(),
            seconds=self.seconds,
            elsewhere=self._elsewhere,
        )

    def _resume(self, past: Snapshot, budget: int) -> None:
        self.number, self.seconds, self._elsewhere = past.number, past.seconds, past.elsewhere
        self.history = past.history.with_room(budget)
        self._latest: Generation = past.latest
        self._champions = past.champion[None]
        self._log.extend(past.log[:, None])
        self.stop_at(self.settings.stop)

    def _accept(self, generations: list[Generation], started: float) -> None:
        """Record new generations, except those made after every run had met a stopping rule."""
        stacked = shelved(generations)
        setup = self._evolution.era(self.number + 1).setup
        rows = summarize(generations, stacked, self._log.last, setup)
        self._check_stops(rows, self.seconds + perf_counter() - started)
        wanted = int(self._ends.max()) - self.number
        self._log.extend(rows[:wanted])
        self._crown(generations)
        self.history.extend(stacked, wanted)
        self._latest = generations[wanted - 1]
        self.number += wanted
        elapsed = perf_counter() - started
        self.seconds += elapsed
        self._pace = elapsed / len(generations)

    def _check_stops(self, rows: Array, seconds: float) -> None:
        going = self._reasons == ""
        self._ends[going] = rows["generation"][-1, 0]
        rules = self.settings.stop.met(rows, self.settings.problem.maximizes, seconds)
        met = np.array(list(rules.values()))  # (rules, generations, runs)
        stopping = np.flatnonzero(going & met.any(axis=(0, 1)))
        if len(stopping):
            first = met.any(axis=0).argmax(axis=0)[stopping]
            self._ends[stopping] = rows["generation"][first, 0]
            self._reasons[stopping] = np.array(list(rules))[met[:, first, stopping].argmax(axis=0)]

    def _crown(self, generations: list[Generation]) -> None:
        """Note the genes of each run's best so far, if it is in one of these generations."""
        stall = self._log.rows["stall"][self._ends, np.arange(len(self._ends))]
        found_in = self._ends - stall - (self.number + 1)
        champions = self._champions.copy()
        for index in set(found_in[found_in >= 0].tolist()):
            runs = found_in == index
            champions[runs] = generations[index].champions(runs)
        self._champions = champions
