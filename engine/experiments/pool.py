"""Carrying out an experiment's orders in other processes."""

import multiprocessing
import os
import signal
from collections.abc import Iterator, Mapping
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from queue import Empty, SimpleQueue
from threading import Event, Thread
from time import sleep
from typing import Any, TypeAlias

from engine.experiments.plan import Plan
from engine.experiments.trials import Order, Trials
from engine.problems.child import stop_children
from engine.problems.python import PythonFunction
from engine.progress import minding, stop_if_asked
from engine.settings import Settings, resolve
from engine.trust import trust

Arrivals: TypeAlias = list[tuple[Order, Trials]]

GLANCE = 0.05  # seconds
_LOST = "Its process was ended from outside, perhaps for want of memory."


class Pool:
    """It starts work at once. Whoever makes one must close it."""

    def __init__(self, plan: Plan, orders: list[Order], workers: int) -> None:
        self._plan, self._workers = plan, workers
        self._waiting = dict.fromkeys(orders)
        self._start()

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting)

    def arrivals(self, seconds: float) -> Arrivals:
        """The orders that have been finished. If there are none, it waits that long for one."""
        arrived: Arrivals = []
        try:
            while True:
                order, future = self._finished.get(timeout=0 if arrived else seconds)
                arrived.append((order, future.result()))
                del self._waiting[order]
        except Empty:
            return arrived
        except BrokenExecutor:
            return arrived + self._recover()

    def close(self) -> None:
        """It does not wait: the workers give up within a generation, and then end."""
        self._lifeline.close()
        self._executor.shutdown(wait=False, cancel_futures=True)

    def _start(self) -> None:
        # A forked process would inherit the window's threads, in whatever state they were in.
        context = multiprocessing.get_context("spawn")
        listening, self._lifeline = context.Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(self._workers, context, _begin, (listening,))
        finished: SimpleQueue[tuple[Order, Future[Trials]]] = SimpleQueue()
        self._finished = finished
        cells = {order.cell for order in self._waiting}
        data = _plain({cell: self._plan.cells[cell].settings for cell in cells})
        for order in self._waiting:
            future: Future[Trials] = Future()
            try:
                with _deafening():
                    future = self._executor.submit(_work, order, data[order.cell])
            except BrokenExecutor as error:
                future.set_exception(error)
            future.add_done_callback(lambda done, order=order: finished.put((order, done)))  # type: ignore[misc]

    def _recover(self) -> Arrivals:
        """A worker has died. Go on with just one, so that the next death shows the culprit."""
        self.close()
        stop_if_asked()
        culprits = [next(iter(self._waiting))] if self._workers == 1 else []
        for order in culprits:
            del self._waiting[order]
        self._workers = 1
        self._start()
        return [(order, order.failed(_LOST)) for order in culprits]


@contextmanager
def _deafening() -> Iterator[None]:
    """A worker that starts within this does not hear Ctrl+C even while it is loading."""
    mask = getattr(signal, "pthread_sigmask", lambda how, signals: ())  # Windows has none
    before = mask(getattr(signal, "SIG_BLOCK", 0), [signal.SIGINT])
    try:
        yield
    finally:
        mask(getattr(signal, "SIG_SETMASK", 0), before)


def _plain(settings: Mapping[int, Settings]) -> dict[int, dict[str, Any]]:
    """As data, without what their problems have worked out. Those that share one still do."""
    problems = {id(each.problem): each.problem for each in settings.values()}
    data = {identity: {"problem": problem.as_dict()} for identity, problem in problems.items()}
    return {
        cell: each.spelled_out(problem=False) | data[id(each.problem)]
        for cell, each in settings.items()
    }


# In a worker

_ending = Event()
_latest: list[tuple[dict[str, Any], Settings]] = []


def _begin(lifeline: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to deal with
    with suppress(AttributeError, OSError):  # Windows has no such thing
        os.nice(5)  # the window comes first
    Thread(target=_watch, args=(lifeline,), daemon=True).start()


def _watch(lifeline: Connection) -> None:
    """The lifeline closes when the experiment is cancelled, or when the parent dies."""
    with suppress(EOFError, OSError):
        lifeline.recv()
    _ending.set()
    parent = multiprocessing.parent_process()
    while parent and parent.is_alive():
        stop_children()
        sleep(GLANCE)
    os._exit(0)


def _work(order: Order, data: dict[str, Any]) -> Trials:
    same = _latest and _latest[0][0] == data["problem"]
    settings = resolve(data | {"problem": _latest[0][1].problem} if same else data)
    _latest[:] = [(data["problem"], settings)]
    if isinstance(settings.problem, PythonFunction):
        trust(settings.problem.code)  # the parent sends none that the user has not agreed to
    with minding(_ending.is_set):
        return order.carry_out(settings)
