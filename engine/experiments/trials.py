"""Some runs of one combination: making them, and what is kept of each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from engine import limits
from engine.batch import Batch
from engine.errors import InputError
from engine.experiments.curves import Tracing, marks_between
from engine.experiments.targets import Target
from engine.operators.stage import Setup
from engine.population import Array
from engine.problems.python import PythonFunction
from engine.problems.trees import TreeProblem
from engine.progress import CancelledError, StoppedError
from engine.settings import Settings

RECORD = np.dtype(
    [
        ("run", np.int64),  # from 0, within its combination
        ("best_fitness", float),  # NaN if nothing was valid
        ("generations", np.int64),
        ("evaluations", np.int64),
        ("evaluations_to_success", float),  # NaN if it never succeeded
        ("invalid", np.int64),
        ("moves", np.int64),
        ("stop_reason", "U11"),
    ]
)

_NUMBERS_AT_ONCE = 2**14  # in a batch's population: more would only overflow the cache
_MOST_VARIABLES = 30  # that are kept of a run's best solution


@dataclass(frozen=True, eq=False)
class Trials:
    records: Array = field(default_factory=lambda: np.empty(0, RECORD))  # in the order of the runs
    details: dict[str, Array] = field(default_factory=dict)  # the best solutions, and their metrics
    curves: Array = field(default_factory=lambda: np.empty((0, 1)))  # of the first runs
    failures: dict[int, str] = field(default_factory=dict)  # why, by run

    @property
    def done(self) -> int:
        return len(self.records) + len(self.failures)

    @property
    def runs(self) -> Array:
        """Those that were made, failed or not."""
        return np.sort(np.append(self.records["run"], np.array([*self.failures], int)))

    @classmethod
    def join(cls, parts: Sequence["Trials"]) -> "Trials":
        failures = dict(sorted(item for part in parts for item in part.failures.items()))
        if not (parts := [part for part in parts if len(part.records)]):
            return cls(failures=failures)
        records = np.concatenate([part.records for part in parts])
        order = records["run"].argsort()
        details = {
            name: np.concatenate([part.details[name] for part in parts])[order]
            for name in parts[0].details
        }
        width = max(part.curves.shape[1] for part in parts)
        curves = np.concatenate([part.curves_to(width) for part in parts])
        traced = np.concatenate([part.records["run"][: len(part.curves)] for part in parts])
        return cls(records[order], details, curves[traced.argsort()], failures)

    def curves_to(self, width: int, runs: slice = slice(None)) -> Array:
        return self.curves[runs, np.minimum(np.arange(width), self.curves.shape[1] - 1)]

    def marks(self, settings: Settings) -> Array:
        """The evaluations at which the curves were read."""
        last = self.records["evaluations"][: len(self.curves)].max(initial=0)
        return marks_between(settings.algorithm.population, int(last))


@dataclass(frozen=True, eq=False)
class Order:
    """Runs to be made as one batch."""

    cell: int
    runs: list[int]
    seeds: list[int]
    target: Target | None
    traced: int  # the runs of the cell that come before this one keep a curve

    def carry_out(self, settings: Settings, heed: Callable[[], None] = lambda: None) -> Trials:
        """`heed` is called now and then. One run's failure is noted, and spares the others."""
        try:
            return self._evolve(settings, limits.GENERATIONS, heed)
        except (StoppedError, CancelledError):
            raise
        except Exception:
            return Trials.join([one._with_care(settings, heed) for one in self.apart()])

    def failed(self, reason: str) -> Trials:
        return Trials(failures=dict.fromkeys(self.runs, reason))

    def apart(self) -> list["Order"]:
        pairs = zip(self.runs, self.seeds, strict=True)
        return [Order(self.cell, [run], [seed], self.target, self.traced) for run, seed in pairs]

    def _with_care(self, settings: Settings, heed: Callable[[], None]) -> Trials:
        """A generation at a time, since one that is made ahead may come after the run's end."""
        try:
            return self._evolve(settings, 1, heed)
        except (StoppedError, CancelledError):
            raise
        except InputError as error:
            return self.failed(str(error))
        except MemoryError:
            return self.failed("There was not enough memory.")
        except Exception as error:
            return self.failed(f"Evolectern met a fault of its own: {error!r}.")

    def _evolve(self, settings: Settings, most: int, heed: Callable[[], None]) -> Trials:
        batch, problem = Batch(settings, self.seeds), settings.problem
        traced = int(np.searchsorted(self.runs, self.traced))
        marks = marks_between(settings.algorithm.population, _most_evaluations(settings))
        tracing = Tracing(traced, marks, "evaluations")
        success = np.full(len(self.runs), np.nan)
        for leg in batch.legs(most):
            heed()
            tracing.follow(leg)
            if self.target:
                is_met = self.target.is_met(leg.rows["best_so_far"], problem.maximizes)
                first = np.fmin.reduce(np.where(is_met, leg.rows["evaluations"], np.nan))
                success[leg.runs] = np.fmin(success[leg.runs], first)

        records, last = np.empty(len(self.runs), RECORD), batch.rows
        records["run"], records["stop_reason"] = self.runs, batch.reasons
        records["best_fitness"], records["generations"] = last["best_so_far"], last["generation"]
        records["evaluations_to_success"] = success
        for name in ("evaluations", "invalid", "moves"):
            records[name] = last[name]
        setup = batch.evolution.era(0).setup
        solutions = setup.genome.decode(batch.champions)
        is_flawed = [bool(problem.flaw(solution)) for solution in solutions]
        for name in ("best_fitness", "evaluations_to_success"):
            records[name][is_flawed] = np.nan
        width = marks.searchsorted(last["evaluations"][:traced].max(initial=0)) + 1
        return Trials(
            records,
            _details(setup, solutions, np.isfinite(records["best_fitness"])),
            tracing.curves()[:, :width],
        )


def batch_size(settings: Settings) -> int:
    """Enough runs that numpy's cost per call is shared out, and no more."""
    if settings.problem.is_seeded:
        return 1
    setup = settings.setup(settings.algorithm)
    weight = setup.litter * max(setup.genome.width, setup.genome.dimensions // 32)
    if settings.algorithm.sharing:
        weight += setup.size**2 // 8
    if settings.algorithm.improves or isinstance(setup.problem, PythonFunction | TreeProblem):
        weight *= 16  # these gain little from a batch, and small ones bring results sooner
    return max(1, _NUMBERS_AT_ONCE // max(weight, 16))


def _most_evaluations(settings: Settings) -> int:
    setup, stop = settings.setup(settings.algorithm), settings.stop
    each = setup.size + setup.litter  # survivors may be measured again
    most = each * (stop.last_generation + 1)
    return min(most, stop.evaluations + each) if stop.evaluations else most


def _details(setup: Setup, solutions: Array, is_valid: Array) -> dict[str, Array]:
    names = setup.genome.names
    details = {}
    if 0 < len(names) <= _MOST_VARIABLES:
        details = {f"best_solution.{name}": x for name, x in zip(names, solutions.T, strict=True)}
    metrics = [setup.problem.metrics(solution) for solution in solutions]
    details |= {f"metrics.{name}": np.array([m[name] for m in metrics]) for name in metrics[0]}
    return {name: np.where(is_valid & np.isfinite(x), x, np.nan) for name, x in details.items()}
