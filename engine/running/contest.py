"""Genetic algorithms against Levenberg-Marquardt, on one student's run or on a class's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from engine.batch import Batch
from engine.errors import SettingError
from engine.experiments.plan import seed_of
from engine.population import Array
from engine.problems.heart_rate import HeartRateFit
from engine.progress import Progress, part, silently, stop_if_asked
from engine.running.least_squares import descend
from engine.running.students import STUDENTS
from engine.settings.resolve import resolve, resolve_problem

PAPERS_GA, OUR_GA = "Paper's GA", "Recommended GA"
ONE_START, TEN_STARTS, POLISHED = "LM, one start", "LM, ten starts", "Paper's GA, then LM"
ENTRANTS = (PAPERS_GA, OUR_GA, ONE_START, TEN_STARTS, POLISHED)
HELD_OUT = 0.25  # unless the problem holds out a share of its own

_STARTS = 10


class Attempt(NamedTuple):
    solution: Array
    evaluations: int
    seconds: float


class Entry(NamedTuple):
    """How one entrant did on one run."""

    values: dict[str, float]
    metrics: dict[str, float]
    evaluations: int
    seconds: float


@dataclass(frozen=True)
class Heat:
    name: str  # a preset's, or a number; never a file's
    problem: HeartRateFit
    entries: dict[str, Entry]

    @property
    def flat(self) -> dict[str, float]:
        metrics = self.entries[PAPERS_GA].metrics
        return {name: metrics[f"flat_{name}"] for name in ("rmse", "test_error")}


@dataclass(frozen=True, eq=False)
class Contest:
    seed: int
    heats: tuple[Heat, ...]

    @property
    def run(self) -> int:
        return id(self.heats[0])

    @property
    def title(self) -> str:
        is_synthetic = not any(heat.problem.readings for heat in self.heats)
        whom = f"{len(self.heats)} {'synthetic students' if is_synthetic else 'runs'}"
        return f"GA against LM on {whom if len(self.heats) > 1 else self.heats[0].name}"

    @property
    def caption(self) -> str:
        problem = self.heats[0].problem
        return (
            f"{problem.heart.label} model; the last {problem.test:.0%} held out; seed {self.seed}"
        )

    def errors(self, metric: str) -> Array:
        """(entrants, heats)"""
        return np.array([[h.entries[who].metrics[metric] for h in self.heats] for who in ENTRANTS])


def holding_out(values: dict[str, Any]) -> HeartRateFit:
    """The problem with these values, and a stretch to test on."""
    if values["kind"] != HeartRateFit.kind:
        raise SettingError("problem.kind", f"must be {HeartRateFit.kind} to compare with LM.")
    problem = resolve_problem(values | {"test": values.get("test") or HELD_OUT})
    assert isinstance(problem, HeartRateFit)
    return problem


def hold(
    problems: Sequence[HeartRateFit], seed: int, progress: Progress = silently
) -> Iterator[Contest]:
    """The contest so far, after each run."""
    import_module("scipy.optimize")  # now, so that it is not timed
    heats: tuple[Heat, ...] = ()
    for index, problem in enumerate(problems):
        attempts = _attempts(
            problem, seed_of(seed, index), part(progress, index / len(problems), 1 / len(problems))
        )
        entries = {
            who: Entry(problem.values(solution), problem.metrics(solution), evaluations, seconds)
            for who, (solution, evaluations, seconds) in zip(ENTRANTS, attempts, strict=True)
        }
        name = f"Run {index + 1}" if problem.readings else STUDENTS[problem.student].label
        heats += (Heat(name, problem, entries),)
        yield Contest(seed, heats)


def _attempts(problem: HeartRateFit, seed: int, progress: Progress) -> Iterator[Attempt]:
    """In the order of the entrants."""
    yield (papers := _evolved(problem, seed, {"method": "running-paper"}, part(progress, 0, 0.2)))
    yield _evolved(problem, seed, {}, part(progress, 0.2, 0.4))
    yield from by_least_squares(problem, seed, part(progress, 0.6, 0.35))
    yield _best_of(problem, [papers, _descended(problem, papers.solution)])


def by_least_squares(
    problem: HeartRateFit, seed: int, progress: Progress = silently
) -> tuple[Attempt, Attempt]:
    """From one start, and from ten."""
    descents = []
    for start in starts(problem, seed):
        descents.append(_descended(problem, start))
        progress(len(descents) / _STARTS)
    return descents[0], _best_of(problem, descents)


def starts(problem: HeartRateFit, seed: int) -> list[Array]:
    """Random, but bounded: from a model that runs away, LM would seldom find its way back."""
    low, high = np.array([*problem.ranges().values()]).T
    drawn = np.random.default_rng(seed).uniform(low, high, (20 * _STARTS, len(low)))
    return [each for each in drawn if not problem.heart.runaway(problem.values(each))][:_STARTS]


def _evolved(
    problem: HeartRateFit, seed: int, algorithm: dict[str, Any], progress: Progress
) -> Attempt:
    batch = Batch(resolve({"seed": seed, "problem": problem, "algorithm": algorithm}), [seed])
    for _ in batch.legs():
        progress(batch.number / batch.settings.stop.last_generation)
    return Attempt(batch.champions[0], int(batch.rows["evaluations"][0]), batch.seconds)


def _descended(problem: HeartRateFit, start: Array) -> Attempt:
    def residuals(solutions: Array) -> Array:
        stop_if_asked()
        return problem.residuals(solutions)[:, : problem.trained]

    began = perf_counter()
    found = descend(residuals, problem.ranges(), start)
    return Attempt(found.solution, found.evaluations, perf_counter() - began)


def _best_of(problem: HeartRateFit, attempts: list[Attempt]) -> Attempt:
    """The best on the readings that were seen, at the price of them all."""
    solutions, evaluations, seconds = zip(*attempts, strict=True)
    best = problem.score(problem.evaluate(np.array(solutions))).argmax()
    return Attempt(solutions[best], sum(evaluations), sum(seconds))
