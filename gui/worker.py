"""The engine's thread: it carries out the window's commands, and announces frames."""

from collections.abc import Callable
from itertools import count
from math import inf
from time import perf_counter

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal, Slot

from engine import limits
from engine.run import Run
from engine.settings import Settings, Stop
from engine.wording import number, shorten
from gui.frame import Frame

_BURST = 0.02  # seconds of evolving between frames, at the least, when flat out
_EARLIER_RUNS = 10
_EARLIER_RUN_BYTES = 16_000_000


class Worker(QObject):
    """Owns the run. At most one frame is ever on its way, and it rests while that is painted."""

    announced = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._run: Run
        self._serials = count(1)
        self._serial = 0
        self._earlier: dict[int, Run] = {}
        self._extension = 100
        self._playing = False
        self._pace = 1.0
        self._due = 0.0  # when the next generation is
        self._commands = 0
        self._news = False
        self._announced_at: float | None = None  # of the frame that is being painted
        self._burst = _BURST
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._evolve)

    # What the window may ask for

    def start(self, settings: Settings) -> None:
        """Begin a new run at generation 0, and keep the present one within reach."""
        run = Run(settings)
        settings.problem.optimum()  # it may take a grid search, which the window must not wait for
        self._switch(next(self._serials), run)

    def restart(self) -> None:
        self.start(self._run.settings.in_force(self._run.number))

    def recall(self, serial: int) -> None:
        if run := self._earlier.pop(serial, None):
            run.history.fit(limits.HISTORY_BYTES)
            self._switch(serial, run)

    def apply(self, settings: Settings) -> None:
        """Go on with other settings, or start again if they do not fit the run so far."""
        run = self._run
        if not settings.starts_like(run.settings):
            self.start(settings)
            return
        if settings.algorithm != run.settings.algorithm_after(run.number):
            run.change(settings.algorithm)
        if settings.stop != run.settings.stop:
            run.stop_at(settings.stop)
            self._extension = settings.stop.generations or 100

    def toggle(self) -> None:
        self._playing = not self._playing
        self._due = perf_counter()
        if self._playing:
            self._extend(self._extension)

    def step(self) -> None:
        self._playing = False
        self._extend(1)
        self._run.advance(1)

    def set_pace(self, generations_per_second: float) -> None:
        self._pace = generations_per_second
        self._due = min(self._due, perf_counter() + 1 / self._pace)

    # How it is done

    @Slot(object)
    def carry_out(self, command: Callable[["Worker"], None]) -> None:
        self._commands += 1
        self._news = True
        try:
            command(self)
        finally:
            self._proceed()

    @Slot()
    def painted(self) -> None:
        if self._announced_at is not None:
            # Costly frames come less often, so that the engine keeps most of the time.
            self._burst = min(0.1, max(_BURST, 2 * (perf_counter() - self._announced_at)))
        self._announced_at = None
        self._proceed()

    def _proceed(self) -> None:
        self._timer.stop()
        if self._announced_at is not None or not self._serial:
            return
        self._playing &= not self._run.finished
        if self._news:
            self._news, self._announced_at = False, perf_counter()
            self.announced.emit(self._frame())
        elif self._playing:
            self._timer.start(max(0, round(1000 * (self._due - perf_counter()))))

    @Slot()
    def _evolve(self) -> None:
        run, now = self._run, perf_counter()
        self._playing = False  # and stays so, should the engine fail
        self._news = True
        try:
            late = min(max(0, now - self._due), 0.1)
            wanted = limits.GENERATIONS if self._pace == inf else 1 + int(late * self._pace)
            last, deadline = run.number + wanted, now + self._burst
            self._due = now - late + wanted / self._pace
            while (
                run.number < last and not run.finished and (left := deadline - perf_counter()) > 0
            ):
                run.advance(last - run.number, left)
            self._playing = True
        finally:
            self._proceed()

    def _extend(self, generations: int) -> None:
        """Let a finished run go on. Its stopping rules would end it again, so they are dropped."""
        if self._run.finished:
            last = min(self._run.number + generations, limits.GENERATIONS)
            self._run.stop_at(Stop(generations=last))

    def _switch(self, serial: int, run: Run) -> None:
        if self._serial and self._run.number > 0:
            self._run.history.fit(_EARLIER_RUN_BYTES)
            runs = [(self._serial, self._run), *self._earlier.items()]
            self._earlier = dict(runs[:_EARLIER_RUNS])
        self._serial, self._run, self._playing = serial, run, False
        self._extension = run.settings.stop.generations or 100

    def _frame(self) -> Frame:
        return Frame(
            self._run.snapshot(),
            run=self._serial,
            playing=self._playing,
            earlier=tuple((serial, _title(run)) for serial, run in self._earlier.items()),
            commands=self._commands,
        )


def _title(run: Run) -> str:
    return (
        f"{shorten(run.settings.problem.title, 32)}, seed {run.settings.seed}: "
        f"{number(run.log()['best_so_far'][-1])} by generation {run.number:,}"
    )


class Engine(QObject):
    """The window's end of the thread."""

    frame_ready = Signal(object)
    _commanded = Signal(object)
    _painted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.commands = 0  # sent so far; a frame that has seen fewer is out of date
        self._thread = QThread(self)
        self._worker = Worker()
        self._worker.moveToThread(self._thread)
        self._commanded.connect(self._worker.carry_out)
        self._painted.connect(self._worker.painted)
        self._worker.announced.connect(self._receive)
        self._thread.finished.connect(self._worker.deleteLater)
        # A timer of no length fires once the paint events before it have been dealt with.
        self._after_paint = QTimer(self, singleShot=True, interval=0)
        self._after_paint.timeout.connect(self._painted)
        self._thread.start()

    def send(self, command: Callable[[Worker], None]) -> None:
        self.commands += 1
        self._commanded.emit(command)

    def close(self) -> None:
        self._after_paint.stop()
        self._thread.quit()
        self._thread.wait()

    @Slot(object)
    def _receive(self, frame: Frame) -> None:
        if self._thread.isRunning():
            self._after_paint.start()
            self.frame_ready.emit(frame)
