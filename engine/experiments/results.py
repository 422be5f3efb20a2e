"""An experiment as far as it has got. It never changes, so any thread may read it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from engine.cover import Cover
from engine.experiments.plan import Plan
from engine.experiments.trials import Order, Trials, batch_size

_CURVES, _CURVES_IN_A_CELL = 100_000, 1000


@dataclass(frozen=True, eq=False)
class Results:
    plan: Plan
    trials: tuple[Trials, ...]  # for each cell
    seconds: float = 0
    elsewhere: tuple[str, ...] = ()  # the fingerprints of other computers that had a part in it
    cover: Cover = field(default_factory=Cover)

    @classmethod
    def of(cls, plan: Plan) -> "Results":
        """Before anything has run."""
        return cls(plan, (Trials(),) * len(plan.cells))

    @cached_property
    def done(self) -> int:
        return sum(trials.done for trials in self.trials)

    @property
    def failed(self) -> int:
        return sum(len(trials.failures) for trials in self.trials)

    @property
    def is_complete(self) -> bool:
        return self.done == self.plan.runs

    def adding(self, arrivals: Iterable[tuple[int, Trials]], seconds: float) -> "Results":
        parts, trials = defaultdict(list), list(self.trials)
        for cell, part in arrivals:
            parts[cell].append(part)
        for cell, new in parts.items():
            trials[cell] = Trials.join([trials[cell], *new])
        return replace(self, trials=tuple(trials), seconds=self.seconds + seconds)

    def unfinished(self) -> Iterator[Order]:
        for cell, trials in enumerate(self.trials):
            yield from self.orders(
                cell, np.delete(np.arange(self.plan.design.repeats), trials.runs)
            )

    def orders(self, cell: int, runs: np.ndarray) -> Iterator[Order]:
        """Some runs of a cell, in batches of about one size."""
        plan, wanted = self.plan, self.plan.cells[cell]
        traced = min(_CURVES_IN_A_CELL, _CURVES // len(plan.cells))
        batches = -(-len(runs) // batch_size(wanted.settings))
        for part in np.array_split(runs, batches) if batches else ():
            numbers = part.tolist()
            yield Order(cell, numbers, list(map(plan.seed_of, numbers)), wanted.target, traced)
