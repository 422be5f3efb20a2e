"""Saving the run unasked, so that a crash loses little, and offering it at the next launch."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from secrets import token_hex
from shutil import rmtree
from time import perf_counter

from PySide6.QtCore import QLockFile, QStandardPaths, QTimer, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout

from engine.files.saved_run import save_run
from engine.timeline import Timeline
from gui.task import Task
from gui.widgets import plain_label, tool_button

_MILLISECONDS = 3000
_BUDGET = 2_000_000  # of history for each branch; the rest can be made again
_FILE = "last.evo"


def _home() -> Path:
    data = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(data, "recovery")


def _lock(folder: Path) -> QLockFile | None:
    """A window holds its folder's lock for as long as its process lives."""
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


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
        """The window is closing as it should, so there will be nothing to recover."""
        self.timer.stop()
        if self._lock:
            self._lock.unlock()
        rmtree(self._folder, ignore_errors=True)
        if self._orphan and self.isHidden():
            self._discard()
        elif self._orphan:  # unanswered, so the next launch asks again
            self._orphan[1].unlock()

    def _find_orphan(self) -> tuple[Path, QLockFile] | None:
        with suppress(OSError):
            for file in sorted(_home().glob(f"*/{_FILE}"), key=lambda file: -file.stat().st_mtime):
                if lock := _lock(file.parent):
                    return file, lock
        return None

    def _restore(self) -> None:
        assert self._orphan
        self.hide()
        self.wanted.emit(str(self._orphan[0]))

    def _discard(self) -> None:
        if self._orphan:
            file, lock = self._orphan
            lock.unlock()
            rmtree(file.parent, ignore_errors=True)
        self._orphan = None
        self.hide()

    def _save(self) -> None:
        timeline, self._started = self._timeline(), perf_counter()
        branches = timeline.branches if timeline else ()
        state = [
            (b.serial, b.name, b.pinned, b.snapshot.number, b.snapshot.settings) for b in branches
        ]
        has_run = any(branch.snapshot.number for branch in branches)
        if not (timeline and has_run and state != self._saved and self._has_folder()):
            self.timer.start()
            return
        self._saved = state
        task = Task(self, partial(save_run, timeline, self._folder / _FILE, budget=_BUDGET))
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
