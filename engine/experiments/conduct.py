"""Running an experiment: here while that is quick, and on every core once it proves long."""

import os
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter

from engine.experiments.plan import Plan
from engine.experiments.pool import GLANCE, Arrivals, Pool
from engine.experiments.results import Results
from engine.experiments.trials import Order, Trials
from engine.problems.python import PythonFunction
from engine.progress import StoppedError, stop_if_asked
from engine.trust import require_trust

PATIENCE = 2.0  # seconds of work left, from which a pool repays the cost of starting it
_NEWS = 0.25  # seconds between reports, at the least
_POOL_BYTES = 4_000_000_000


def conduct(
    results: Results, tell: Callable[[Results], None] = lambda _: None, workers: int | None = None
) -> Results:
    """Make the runs that are missing, and `tell` of them as they come.

    If it is asked to stop, it returns those that are finished.
    """
    arrived: list[tuple[int, Trials]] = []
    told, pause = perf_counter(), _NEWS

    def gather() -> Results:
        nonlocal results, told
        now = perf_counter()
        results, told = results.adding(arrived, now - told), now
        arrived.clear()
        return results

    def take(arrivals: Arrivals) -> None:
        nonlocal pause
        arrived.extend((order.cell, trials) for order, trials in arrivals)
        if arrived and perf_counter() > told + pause:
            tell(gather())
            pause = max(_NEWS, 10 * (perf_counter() - told))

    with suppress(StoppedError):
        carry_out(results.plan, list(results.unfinished()), take, workers)
    return gather()


def carry_out(
    plan: Plan, orders: list[Order], take: Callable[[Arrivals], None], workers: int | None = None
) -> None:
    """`take` is given the orders as they are finished, and is called often even if none is."""
    for cell in plan.cells:
        if isinstance(problem := cell.settings.problem, PythonFunction):
            require_trust(problem.name, problem.code)
    waiting, started = deque(orders), perf_counter()
    most = min(workers or _cores(), _cores(), _affordable(plan))
    pool: Pool | None = None

    def heed() -> None:
        nonlocal most, pool
        elapsed, begun = perf_counter() - started, len(orders) - len(waiting)
        if most > 1 and elapsed > PATIENCE / 10 and elapsed * len(waiting) / begun > PATIENCE:
            with suppress(OSError, NotImplementedError):  # some systems allow no processes
                pool = Pool(plan, list(waiting), min(most, len(waiting)))
                waiting.clear()
            most = 1
        take(pool.arrivals(0) if pool else [])

    try:
        while waiting:
            order = waiting.popleft()
            take([(order, order.carry_out(plan.cells[order.cell].settings, heed))])
        while pool and pool.is_busy:
            take(pool.arrivals(GLANCE))
            stop_if_asked()
    finally:
        if pool:
            pool.close()


def _cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, 60)  # Windows takes 61


def _affordable(plan: Plan) -> int:
    """How many of its largest runs fit in memory together. One takes about ten populations."""
    setups = (cell.settings.setup(cell.settings.algorithm) for cell in plan.cells)
    return max(1, _POOL_BYTES // max(80 * each.litter * each.genome.width for each in setups))
