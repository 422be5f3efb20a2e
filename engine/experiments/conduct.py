"""Running an experiment: here while that is quick, and on every core once it proves long."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from time import perf_counter

from engine.experiments.plan import Plan
from engine.experiments.pool import Pool
from engine.experiments.results import Results
from engine.experiments.trials import Order, Trials
from engine.problems.python import PythonFunction
from engine.progress import StoppedError
from engine.trust import require_trust

PATIENCE = 1.5  # seconds of work left, from which a pool repays the cost of starting it
_NEWS = 0.2  # seconds between reports, at the least
_POOL_BYTES = 4_000_000_000


def conduct(
    results: Results, tell: Callable[[Results], None] = lambda _: None, workers: int | None = None
) -> Results:
    """Make the runs that are missing, and `tell` of them as they come.

    If it is asked to stop, it returns those that are finished.
    """
    arrived, told, pause = [], perf_counter(), _NEWS
    with suppress(StoppedError):
        for arrival in carry_out(results.plan, list(results.unfinished()), workers):
            if arrival:
                arrived.append((arrival[0].cell, arrival[1]))
            if arrived and (now := perf_counter()) > told + pause:
                results, arrived, told = results.adding(arrived, now - told), [], now
                tell(results)
                pause = max(_NEWS, 10 * (perf_counter() - now))
    return results.adding(arrived, perf_counter() - told)


def carry_out(
    plan: Plan, orders: list[Order], workers: int | None = None
) -> Iterator[tuple[Order, Trials] | None]:
    """Each order as it is finished, and None now and then while none is."""
    for cell in plan.cells:
        if isinstance(problem := cell.settings.problem, PythonFunction):
            require_trust(problem.name, problem.code)
    waiting, started, pools = deque(orders), perf_counter(), []
    most = min(workers or _cores(), _cores(), _affordable(plan))

    def consider_a_pool() -> None:
        nonlocal most
        elapsed, begun = perf_counter() - started, len(orders) - len(waiting)
        if most > 1 and elapsed > PATIENCE / 10 and elapsed * len(waiting) / begun > PATIENCE:
            with suppress(OSError, NotImplementedError):  # some systems allow no processes
                pools.append(Pool(plan, list(waiting), min(most, len(waiting))))
                waiting.clear()
            most = 1

    try:
        while waiting:
            order = waiting.popleft()
            yield order, order.carry_out(plan.cells[order.cell].settings, consider_a_pool)
        for pool in pools:
            yield from pool.arrivals()
    finally:
        for pool in pools:
            pool.close()


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, 60)  # Windows takes 61


def _affordable(plan: Plan) -> int:
    """How many of its largest runs fit in memory together. One takes about ten populations."""
    setups = (cell.settings.setup(cell.settings.algorithm) for cell in plan.cells)
    return max(1, _POOL_BYTES // max(80 * each.litter * each.genome.width for each in setups))
