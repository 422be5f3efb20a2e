"""An experiment's background work: planning it, running it, judging it, and keeping a copy."""

import gc
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from threading import Event
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from engine.errors import InputError
from engine.experiments.conduct import conduct
from engine.experiments.design import Outcome
from engine.experiments.exports import EXPORTS
from engine.experiments.planning import make_plan
from engine.experiments.report import Report
from engine.experiments.results import Results
from engine.experiments.tables import differences_sheet, summary_sheet
from engine.problems.child import stop_children
from engine.progress import Progress, silently
from engine.settings.resolve import Files
from gui.recovery import last_experiment
from gui.task import Task

_COPY_MILLISECONDS = 3000


class Latest(QObject):
    """Does one piece of work at a time. Of those that wait, only the latest is done."""

    done = Signal(object)

    def __init__(self, parent: QObject, overtakes: bool) -> None:
        super().__init__(parent)
        self._overtakes = overtakes  # whether new work makes that in hand worthless
        self._task: Task | None = None
        self._waiting: Callable[[], object] | None = None

    @property
    def is_busy(self) -> bool:
        return self._task is not None

    def ask(self, work: Callable[[], object]) -> None:
        self._waiting = work
        if not self._task:
            self._next()
        elif self._overtakes:
            self._task.requestInterruption()

    def _next(self) -> None:
        work, self._waiting, self._task = self._waiting, None, None
        if work:
            self._task = Task(self, lambda _: work())
            self._task.succeeded.connect(self._deliver)
            self._task.finished.connect(self._next)
            self._task.start()

    def _deliver(self, result: object) -> None:
        if not (self._overtakes and self._waiting):
            self.done.emit(result)


class Conductor(QObject):
    planned = Signal(object, object)  # a plan and its differences; or None, and what is wrong
    reported = Signal(object, object)  # a report, and its summary
    ended = Signal()
    failed = Signal(str)
    distrusted = Signal(str, str)
    _arrived = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.results: Results | None = None
        self.report: Report | None = None
        self._judging: tuple[Outcome | None, int | None] = (None, None)
        self._running: Task | None = None
        self._copied: Report | None = None
        self.planning, self.judge = Latest(self, overtakes=True), Latest(self, overtakes=False)
        self._copying = Latest(self, overtakes=False)
        self.planning.done.connect(lambda outcome: self.planned.emit(*outcome))
        self.judge.done.connect(self._on_judged)
        self._arrived.connect(self._on_arrived)
        self._copy_soon = QTimer(self, singleShot=True, interval=_COPY_MILLISECONDS)
        self._copy_soon.timeout.connect(lambda: self._copying.ask(self._copy))
        self._insist = QTimer(self, interval=150)  # the user's own code may never return
        self._insist.timeout.connect(stop_children)
        self._painted = Event()
        self._after_paint = QTimer(self, singleShot=True, interval=3)
        self._after_paint.timeout.connect(self._painted.set)
        # SciPy takes a second to load, and its objects would slow every collection.
        loading = Task(self, lambda _: import_module("scipy.stats"))
        loading.finished.connect(gc.freeze)
        loading.start()

    @property
    def is_running(self) -> bool:
        return self._running is not None

    def plan(self, source: dict[str, Any], files: Files) -> None:
        self.planning.ask(partial(_plan, source, files))

    def show(self, results: Results, outcome: Outcome | None, baseline: int | None) -> None:
        """Take other results, or judge these another way."""
        self.results, self._judging = results, (outcome, baseline)
        self.judge.ask(partial(_judge, results, outcome, baseline, not self.is_running))

    def start(self) -> None:
        """Make the runs that the results lack."""
        assert self.results and not self._running
        results = self.results
        self._running = task = Task(self, lambda _: conduct(results, self._tell))
        task.succeeded.connect(self._on_arrived)
        task.failed.connect(self.failed)
        task.distrusted.connect(self.distrusted)
        task.finished.connect(self._on_finished)
        task.start()

    def cancel(self) -> None:
        if self._running:
            self._running.requestInterruption()
            self._insist.start()

    def finish(self) -> None:
        """The window is closing, and its tasks have ended."""
        for timer in (self._copy_soon, self._insist):
            timer.stop()
        if self.results and (not self.report or self.report.results is not self.results):
            self.report = Report.of(self.results, *self._judging, tested=False)
        self._copy()

    def _tell(self, results: Results) -> None:
        """In the experiment's thread, which rests so that the window need not compete to paint."""
        self._painted.clear()
        self._arrived.emit(results)
        self._painted.wait(0.1)

    def _on_arrived(self, results: Results) -> None:
        if self.results and results.plan is self.results.plan:
            self.show(results, *self._judging)

    def _on_finished(self) -> None:
        self._running = None
        self._insist.stop()
        assert self.results
        self.show(self.results, *self._judging)
        self.ended.emit()

    def _on_judged(self, outcome: tuple[Report, object]) -> None:
        if self.results and outcome[0].plan is self.results.plan:
            self.report = outcome[0]
            self.reported.emit(*outcome)
            self._after_paint.start()
            if not self._copy_soon.isActive():
                self._copy_soon.start(_COPY_MILLISECONDS + self.results.done // 20)

    def _copy(self, progress: Progress = silently) -> None:
        report, path = self.report, last_experiment()
        if report and report.results.done and report is not self._copied:
            with suppress(OSError, InputError):
                path.parent.mkdir(parents=True, exist_ok=True)
                EXPORTS["experiment.evo"](report, path, progress)
                self._copied = report


def _plan(source: dict[str, Any], files: Files) -> tuple[object, object]:
    try:
        plan = make_plan(source, files)
    except InputError as error:
        return None, error
    return plan, differences_sheet(plan)


def _judge(
    results: Results, outcome: Outcome | None, baseline: int | None, tested: bool
) -> tuple[Report, object]:
    report = Report.of(results, outcome, baseline, tested)
    return report, summary_sheet(report)
