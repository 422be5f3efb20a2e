"""Checking a saved experiment: is it what it says it is, and does each run repeat?"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from engine import __version__
from engine.analysis.verification import CONSISTENT, RANDOM_CODE, TOLERANCE, Finding, Verdict
from engine.errors import InputError
from engine.experiments.conduct import carry_out
from engine.experiments.plan import Cell, Plan
from engine.experiments.planning import make_plan
from engine.experiments.pool import Arrivals
from engine.experiments.results import Results
from engine.experiments.trials import Order, Trials
from engine.population import Array
from engine.problems.base import NumericProblem
from engine.problems.python import PythonFunction
from engine.progress import CancelledError, Progress, silently


class _MismatchError(CancelledError):
    """There is no need to look further."""


def verify_experiment(results: Results, progress: Progress = silently) -> Finding:
    """Every run is made again. The worst finding is told, and the first of those."""
    runs = "every run" if results.is_complete else f"each of its {results.done:,} finished runs"
    whole = "" if results.is_complete else f", but it was to have {results.plan.runs:,}"
    worst, done = Finding(Verdict.IDENTICAL, f"{runs} repeats, bit for bit{whole}"), 0

    def note(findings: Iterator[Finding]) -> None:
        nonlocal worst
        for finding in findings:
            worst = max(worst, finding, key=lambda each: each.verdict)
            if worst.verdict == Verdict.MISMATCH:
                raise _MismatchError

    def take(arrivals: Arrivals) -> None:
        nonlocal done
        for order, ours in arrivals:
            note(_compare(results, order, ours))
            done += len(order.runs)
        progress(done / results.done)

    orders = [
        order
        for cell, trials in enumerate(results.trials)
        for order in results.orders(cell, trials.runs)
    ]
    with np.errstate(all="ignore"), suppress(_MismatchError):
        note(_check_plan(results))
        carry_out(results.plan, orders, take)
    return worst


def _check_plan(results: Results) -> Iterator[Finding]:
    if not _follows_its_source(results.plan):
        reason = "its combinations are not those that its settings ask for"
        if all(each.startswith(f"Evolectern {__version__},") for each in results.elsewhere):
            yield Finding(Verdict.MISMATCH, reason)
        else:
            yield Finding(Verdict.CANNOT_CHECK, f"{reason}, in this version")
    for cell, trials in zip(results.plan.cells, results.trials, strict=True):
        best, needed = trials.records["best_fitness"], trials.records["evaluations_to_success"]
        due = cell.target.is_met(best, cell.settings.problem.maximizes) if cell.target else False
        if (np.isfinite(needed) != due).any():
            yield Finding(Verdict.MISMATCH, f"the successes of {cell.name} do not fit its results")


def _follows_its_source(plan: Plan) -> bool:
    def claims(cell: Cell) -> object:
        return cell.name, cell.place, cell.values, cell.settings.spelled_out(), cell.target

    try:
        ours = make_plan(plan.source, plan.files)
    except InputError:
        return False
    same_cells = [*map(claims, ours.cells)] == [*map(claims, plan.cells)]
    return ours.axes == plan.axes and same_cells and ours.budget == plan.budget


def _compare(results: Results, order: Order, ours: Trials) -> Iterator[Finding]:
    cell, theirs = results.plan.cells[order.cell], results.trials[order.cell]
    problem, width = cell.settings.problem, max(ours.curves.shape[1], theirs.curves.shape[1])
    rounds = bool(results.elsewhere) and problem.rounds
    if len(ours.records) and len(theirs.records) and list(ours.details) != list(theirs.details):
        yield Finding(Verdict.MISMATCH, f"{cell.name} has other columns than its runs give")
    for run, seed in zip(order.runs, order.seeds, strict=True):
        which = f"the run of {cell.name} with seed {seed}"
        if run in ours.failures or run in theirs.failures:
            if (run in ours.failures) != (run in theirs.failures):
                yield Finding(Verdict.CANNOT_CHECK, f"{which} failed only here, or only there")
            continue
        mine, stored = (_figures(each, run, width) for each in (ours, theirs))
        if np.array_equal(mine, stored, equal_nan=True):
            continue
        if isinstance(problem, PythonFunction) and _is_random(cell, order):
            yield RANDOM_CODE
            return
        if not rounds or not _is_its_solutions(cell, theirs, run):
            yield Finding(Verdict.MISMATCH, f"{which} has another result")
        elif mine.shape == stored.shape and np.allclose(mine, stored, TOLERANCE, 1e-12, True):
            yield CONSISTENT
        else:
            reason = f"it was made on another computer, and {which} goes another way here"
            yield Finding(Verdict.CANNOT_CHECK, reason)


def _figures(trials: Trials, run: int, width: int) -> Array:
    """All that is kept of a run, as numbers."""
    place = int(trials.records["run"].searchsorted(run))
    *counts, reason = trials.records[place].tolist()
    details = [values[place] for values in trials.details.values()]
    held = trials.curves_to(width, slice(place, place + 1)).ravel()
    return np.concatenate((counts, list(reason.encode()), details, held))


def _is_random(cell: Cell, order: Order) -> bool:
    first = order.apart()[0]
    once, again = (first.carry_out(cell.settings).curves for _ in range(2))
    return not np.array_equal(once, again, equal_nan=True)


def _is_its_solutions(cell: Cell, trials: Trials, run: int) -> bool:
    """Whether a run's fitness is that of its solution, which holds on any computer."""
    problem, place = cell.settings.problem, int(trials.records["run"].searchsorted(run))
    if not isinstance(problem, NumericProblem):
        return True
    columns = [trials.details.get(f"best_solution.{name}") for name in problem.ranges()]
    fitness = trials.records["best_fitness"][place]
    if problem.deviation or np.isnan(fitness) or any(column is None for column in columns):
        return True
    solution = np.array([[column[place] for column in columns if column is not None]])
    slack = problem.rounding(solution) + TOLERANCE * abs(fitness)
    return bool(abs(problem.evaluate(solution) - fitness) <= slack)
