"""One run in progress, which keeps its log and its history."""

from time import perf_counter

import numpy as np

from engine import limits
from engine.analysis.statistics import Log
from engine.batch import Batch, Leg
from engine.history import History
from engine.operators.stage import Generation
from engine.population import Array
from engine.settings import Algorithm, Settings, Stop
from engine.snapshot import Snapshot


class Run:
    """It starts at generation 0 of some settings, or goes on from a snapshot."""

    def __init__(self, start: Settings | Snapshot, budget: int = limits.HISTORY_BYTES) -> None:
        self._log = Log(1)
        self._latest: Generation
        self._elsewhere: tuple[str, ...] = ()
        self.history: History
        if isinstance(start, Snapshot):
            self._elsewhere, self._latest = start.elsewhere, start.latest
            self.history = start.history.with_room(budget)
            self._log.extend(start.log[:, None])
            self._go_on(start.settings, start.champion, start.seconds)
            return
        self._batch = Batch(start, [start.seed], thorough=True)
        founders = self._batch.advance(1)
        litter = self._batch.evolution.era(1).setup.litter
        shelves = founders.shelves | {"brood": np.empty((1, 1, litter))}
        self.history = History(shelves).with_room(budget)
        self._record(founders)

    @property
    def settings(self) -> Settings:
        return self._batch.settings

    @property
    def number(self) -> int:
        """Of the latest generation."""
        return self._batch.number

    @property
    def seconds(self) -> float:
        return self._batch.seconds

    @property
    def finished(self) -> bool:
        return self._batch.finished

    def advance(self, most: int = limits.GENERATIONS, seconds: float = 0.05) -> None:
        """Make at least one more generation, and up to `most` if they fit in about that time."""
        if not self.finished:
            self._record(self._batch.advance(most, seconds))

    def finish(self) -> None:
        while not self.finished:
            self.advance()

    def change(self, algorithm: Algorithm) -> None:
        """Make the generations from now on another way. The settings record the change."""
        self._go_on(self.settings.changed(self.number, algorithm), self.champion(), self.seconds)

    def stop_at(self, stop: Stop) -> None:
        """Take other stopping rules, which may end the run at once or let it go on."""
        self._go_on(self.settings.model_copy(update={"stop": stop}), self.champion(), self.seconds)

    def log(self) -> Array:
        """Its statistics, a row for each generation."""
        return self._log.rows[:, 0]

    def champion(self) -> Array:
        """The genes of the best individual that it has seen."""
        return self._batch.champions[0].copy()

    def stop_reason(self) -> str:
        return str(self._batch.reasons[0])

    def snapshot(self) -> Snapshot:
        return Snapshot(
            settings=self.settings,
            setup=self._batch.evolution.era(self.number + 1).setup,
            latest=self._latest,
            log=self.log(),
            champion=self.champion(),
            history=self.history.until(self.number),
            stop_reason=self.stop_reason(),
            seconds=self.seconds,
            elsewhere=self._elsewhere,
        )

    def _go_on(self, settings: Settings, champion: Array, seconds: float) -> None:
        self._batch = Batch(settings, [settings.seed], thorough=True)
        self._batch.resume(self._latest.population, self.log()[-1], champion, seconds)

    def _record(self, leg: Leg) -> None:
        started = perf_counter()
        self._log.extend(leg.rows)
        self.history.extend(leg.shelves, len(leg.rows))
        self._latest = leg.generations[-1]
        self._batch.seconds += perf_counter() - started
