"""The engine's thread: it carries out the window's commands, and announces frames."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from math import inf
from time import perf_counter
from typing import Any

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal, Slot

from engine import limits
from engine.analysis.walkthrough import Walkthrough
from engine.errors import InputError, SettingError
from engine.files.sources import read_source
from engine.problems.child import busy_seconds, stop_children
from engine.progress import CancelledError, StoppedError, minding
from engine.session import Session
from engine.settings import Settings, resolve
from engine.timeline import Timeline
from gui.frame import Frame

_BURST = 0.02  # seconds of evolving between frames, at the least, when flat out
_PATIENCE = 0.1  # seconds for which a frame may take shape unannounced, and cannot be overtaken


class Worker(QObject):
    """Owns the session. At most one frame is on its way, and it rests while that is painted."""

    announced = Signal(object)
    delayed = Signal(float)  # the share of a long replay that is done
    refused = Signal(str)

    def __init__(self, sent: Callable[[], int], interrupted_at: Callable[[], float]) -> None:
        super().__init__()
        self._sent, self._interrupted_at = sent, interrupted_at
        self._session: Session
        self._previews = False
        self._playing = False
        self._pace = 1.0
        self._pause_at: int | None = None  # a generation
        self._due = 0.0  # when the next generation is
        self._commands = 0
        self._news = self._is_framing = False
        self._quiet_until = 0.0
        self._announced_at: float | None = None  # of the frame that is being painted
        self._burst = _BURST
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._evolve)

    # What the window may ask for

    def begin(self, start: Settings | Timeline) -> None:
        try:
            self._session = Session(start, self._on_progress)
        except InputError:  # the user's own code failed, and the window must show something
            self._session = Session(resolve(read_source("sine-peaks")), self._on_progress)
            raise

    def act(self, action: Callable[[Session], None], pausing: bool) -> None:
        self._playing &= not pausing
        action(self._session)

    def edit(self, edits: Mapping[str, Any]) -> None:
        with suppress(SettingError):  # they were checked, but a change has since overtaken them
            self._session.edit(edits)
        self._playing &= self._session.number > 0

    def play(self, playing: bool) -> None:
        if playing and not self._playing:
            self._due = perf_counter()
            self._session.extend()
        self._playing = playing

    def step(self) -> None:
        self._playing = False
        self._session.extend(1)
        self._session.advance(1)

    def set_pace(self, generations_per_second: float) -> None:
        self._pace = generations_per_second
        self._due = min(self._due, perf_counter() + 1 / self._pace)

    def pause_at(self, number: int | None) -> None:
        self._pause_at = number

    def set_previews(self, previews: bool) -> None:
        self._previews = previews

    # How it is done

    @Slot(object)
    def carry_out(self, command: Callable[["Worker"], None]) -> None:
        self._commands += 1
        self._news, self._quiet_until = True, perf_counter() + _PATIENCE
        try:
            with suppress(CancelledError), self._reporting():
                command(self)
        finally:
            self._proceed()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        began = perf_counter()

        def should_stop() -> bool:
            return began < self._interrupted_at() and began < perf_counter() - _PATIENCE

        try:
            with minding(should_stop), suppress(StoppedError):
                yield
        except InputError as error:
            self.refused.emit(str(error))

    @Slot()
    def painted(self) -> None:
        if self._announced_at is not None:
            # Costly frames come less often, so that the engine keeps most of the time.
            self._burst = min(0.1, max(_BURST, 2 * (perf_counter() - self._announced_at)))
        self._announced_at = None
        self._proceed()

    def _proceed(self) -> None:
        self._timer.stop()
        if self._announced_at is not None or not hasattr(self, "_session"):
            return
        self._playing &= not self._session.finished
        if self._news:
            self._announce()
        elif self._playing:
            self._timer.start(max(0, round(1000 * (self._due - perf_counter()))))

    def _announce(self) -> None:
        self._news, self._is_framing = False, True
        self._quiet_until = perf_counter() + _PATIENCE
        try:
            frame = self._frame()
        except (CancelledError, StoppedError):  # the command that overtook it will bring another
            return
        finally:
            self._is_framing = False
        self._announced_at = perf_counter()
        self.announced.emit(frame)

    def _frame(self) -> Frame:
        session = self._session
        timeline, snapshot, walkthrough = session.timeline(), session.snapshot(), None
        if self._previews:
            with self._reporting():
                following = timeline.head.after(snapshot.number, self._on_progress)
                walkthrough = Walkthrough.of(snapshot, following)
        earlier = tuple(session.earlier)
        return Frame(timeline, snapshot, self._playing, walkthrough, earlier, self._commands)

    def _on_progress(self, done: float) -> None:
        if QThread.currentThread().isInterruptionRequested():
            raise CancelledError
        if perf_counter() > self._quiet_until:
            if self._is_framing and self._sent() > self._commands:
                raise CancelledError
            self._quiet_until = perf_counter() + _PATIENCE
            self.delayed.emit(done)

    @Slot()
    def _evolve(self) -> None:
        session, now = self._session, perf_counter()
        self._playing = False  # and stays so, should the engine fail
        self._news = True
        try:
            late = min(max(0, now - self._due), 0.1)
            wanted = limits.GENERATIONS if self._pace == inf else 1 + int(late * self._pace)
            last, deadline = session.number + wanted, now + self._burst
            self._due = now - late + wanted / self._pace
            if is_pausing := self._pause_at is not None and session.number < self._pause_at <= last:
                last = self._pause_at or 0
            with self._reporting():
                while session.number < last and (left := deadline - perf_counter()) > 0:
                    session.advance(last - session.number, left)
                    if session.finished:
                        break
                self._playing = not (is_pausing and session.number == last)
        finally:
            self._proceed()


class Engine(QObject):
    """The window's end of the thread."""

    frame_ready = Signal(object)
    delayed = Signal(float)
    refused = Signal(str)
    kept_waiting = Signal(float)  # by the user's own code, for so many seconds
    _commanded = Signal(object)
    _painted = Signal()

    def __init__(self, parent: QObject, start: Settings | Timeline) -> None:
        super().__init__(parent)
        self.commands = 0  # sent so far; a frame that has seen fewer is out of date
        self._interrupted_at = 0.0
        self._thread = QThread(self)
        self._worker = Worker(lambda: self.commands, lambda: self._interrupted_at)
        self._worker.moveToThread(self._thread)
        self._commanded.connect(self._worker.carry_out)
        self._painted.connect(self._worker.painted)
        self._worker.announced.connect(self._receive)
        self._worker.delayed.connect(self.delayed)
        self._worker.refused.connect(self.refused)
        self._thread.finished.connect(self._worker.deleteLater)
        # A timer of no length fires once the paint events before it have been dealt with.
        self._after_paint = QTimer(self, singleShot=True, interval=0)
        self._after_paint.timeout.connect(self._painted)
        self._watch = QTimer(self, interval=100)
        self._watch.timeout.connect(self._mind_children)
        self._watch.start()
        self._thread.start()
        self.send(partial(Worker.begin, start=start))

    def send(self, command: Callable[[Worker], None]) -> None:
        self.commands += 1
        self._commanded.emit(command)

    def ask(self, action: Callable[[Session], None], pausing: bool = True) -> None:
        if pausing:
            self.interrupt()
        self.send(partial(Worker.act, action=action, pausing=pausing))

    def interrupt(self) -> None:
        """Give up a generation or the user's own code, unless it soon ends by itself."""
        self._interrupted_at = perf_counter()

    def _mind_children(self) -> None:
        seconds = busy_seconds()
        if seconds > _PATIENCE and perf_counter() - seconds < self._interrupted_at:
            stop_children()
        elif seconds > 1:
            self.kept_waiting.emit(seconds)

    def close(self) -> None:
        self._after_paint.stop()
        self._thread.requestInterruption()
        self._watch.stop()
        self._interrupted_at = inf
        self._thread.quit()
        while not self._thread.wait(100):
            stop_children()

    @Slot(object)
    def _receive(self, frame: Frame) -> None:
        if self._thread.isRunning():
            self._after_paint.start()
            self.frame_ready.emit(frame)
