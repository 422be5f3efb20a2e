"""Saving the run unasked, so that neither a crash nor a hasty close loses it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from secrets import token_hex
from shutil import rmtree
from time import perf_counter

from PySide6.QtCore import QLockFile, QStandardPaths, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout

from engine.errors import InputError
from engine.files.saved_run import save_run
from engine.timeline import Timeline
from gui.task import Task
from gui.widgets import plain_label, tool_button

_MILLISECONDS = 3000
_BUDGET = 2_000_000  # of history for each branch; the rest can be made again
_FILE = "last.evo"
_QUICKLY_SAVED = 200_000  # generations, over all branches


def _home() -> Path:
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(data, "recovery")


def _lock(folder: Path) -> QLockFile | None:
    """A window holds its folder's lock for as long as its process lives."""
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


def _state(timeline: Timeline) -> object:
    return [
        (each.serial, each.name, each.pinned, each.snapshot.number, each.snapshot.settings)
        for each in timeline.branches
    ], timeline.cover


def last_experiment() -> Path:
    return _home() / "last-experiment.evo"


class Recovery(QFrame):
    """The banner with the offer, which interrupts nothing; and the saving behind it."""

    wanted = Signal(str)

    def __init__(self, timeline: Callable[[], Timeline | None]) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._timeline = timeline
        self._saved: object = None
        self._started = 0.0
        self._folder = _home() / token_hex(6)
        self._lock: QLockFile | None = None
        self.timer = QTimer(self, singleShot=True, interval=_MILLISECONDS)
        self.timer.timeout.connect(self._save)
        self.timer.start()

        self.reopen = QAction("Reopen the &last run", self, enabled=(_home() / _FILE).exists())
        self.reopen.triggered.connect(lambda: self.wanted.emit(str(_home() / _FILE)))

        self._orphan = self._find_orphan()
        self.setHidden(self._orphan is None)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 3, 6, 3)
        row.addWidget(plain_label("Evolectern did not close properly, but its last run is safe."))
        self.restore, self.discard = tool_button("Bring it back"), tool_button("Discard it")
        for button in (self.restore, self.discard):
            button.setObjectName("outlined")
            row.addWidget(button)
        row.addStretch()
        self.restore.clicked.connect(self._restore)
        self.discard.clicked.connect(self._discard)

    def finish(self) -> None:
        """The window is closing as it should. Its run becomes the one that can be reopened."""
        self.timer.stop()
        with suppress(OSError, InputError):
            timeline = self._unsaved()
            if timeline and sum(b.snapshot.number for b in timeline.branches) < _QUICKLY_SAVED:
                save_run(timeline, self._folder / _FILE, budget=_BUDGET)
            (self._folder / _FILE).replace(_home() / _FILE)
        if self._lock:
            self._lock.unlock()
        rmtree(self._folder, ignore_errors=True)
        if self._orphan and self.isHidden():
            self._discard()
        elif self._orphan:  # unanswered, so the next launch asks again
            self._orphan[1].unlock()

    def on_recovered(self, source: str) -> None:
        if self._orphan and source == str(self._orphan[0]):
            self.hide()

    def _find_orphan(self) -> tuple[Path, QLockFile] | None:
        with suppress(OSError):
            for file in sorted(_home().glob(f"*/{_FILE}"), key=lambda file: -file.stat().st_mtime):
                if lock := _lock(file.parent):
                    return file, lock
        return None

    def _restore(self) -> None:
        assert self._orphan
        self.wanted.emit(str(self._orphan[0]))

    def _discard(self) -> None:
        if self._orphan:
            file, lock = self._orphan
            lock.unlock()
            rmtree(file.parent, ignore_errors=True)
        self._orphan = None
        self.hide()

    def _unsaved(self) -> Timeline | None:
        """The timeline, if there is something new to save and somewhere to save it."""
        timeline = self._timeline()
        has_run = timeline and any(branch.snapshot.number for branch in timeline.branches)
        if timeline and has_run and _state(timeline) != self._saved and self._has_folder():
            return timeline
        return None

    def _save(self) -> None:
        self._started = perf_counter()
        if not (timeline := self._unsaved()):
            self.timer.start()
            return
        task = Task(self, partial(save_run, timeline, self._folder / _FILE, budget=_BUDGET))
        task.succeeded.connect(lambda: setattr(self, "_saved", _state(timeline)))
        task.finished.connect(self._wait)
        task.start()

    def _wait(self) -> None:
        """A long run is saved less often, so that saving takes a twentieth of the time at most."""
        self.timer.start(max(_MILLISECONDS, round(20_000 * (perf_counter() - self._started))))

    def _has_folder(self) -> bool:
        if not self._lock:
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                self._lock = _lock(self._folder)
        return self._lock is not None
