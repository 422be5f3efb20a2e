"""Long work, mostly in the background, that shows its progress and can be cancelled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, Qt, QThread, QTimer, Signal
from PySide6.QtWidgets import QProgressDialog, QWidget

from engine.errors import InputError
from engine.problems.child import stop_children
from engine.progress import CancelledError, Progress, StoppedError, minding
from engine.trust import UntrustedError

STEPS = 1000


class Task(QThread):
    succeeded = Signal(object)
    failed = Signal(str)
    distrusted = Signal(str, str)  # the name and the text of some code that it needs

    def __init__(self, parent: QObject, work: Callable[[Progress], object]) -> None:
        super().__init__(parent)
        self.done = 0.0
        self.was_cancelled = False
        self._work = work
        self.finished.connect(self._go)

    def start_in_view(self, window: QWidget, label: str) -> None:
        """Start, and show its progress if it takes long."""
        dialog = _progress_dialog(window, label)
        dialog.canceled.connect(self.requestInterruption)
        ticker = QTimer(self, interval=100)
        ticker.timeout.connect(lambda: dialog.setValue(int(self.done * STEPS)))
        ticker.start()
        dialog.canceled.connect(ticker.stop)
        for tidy in (ticker.stop, dialog.deleteLater):
            self.finished.connect(tidy)
        self.start()

    def run(self) -> None:
        try:
            with minding(self.isInterruptionRequested):
                result = self._work(self._report)
        except (CancelledError, StoppedError):
            self.was_cancelled = True
        except UntrustedError as error:
            self.distrusted.emit(error.name, error.code)
        except InputError as error:
            self.failed.emit(str(error))
        else:
            self.succeeded.emit(result)

    def _go(self) -> None:
        self.wait()  # or it could be gone before the last of its listeners had been told
        self.deleteLater()

    def _report(self, done: float) -> None:
        self.done = done
        if self.isInterruptionRequested():
            raise CancelledError


@contextmanager
def waiting(window: QWidget, label: str) -> Iterator[Progress]:
    """In place of a task, for work that has to be done in the window's own thread."""
    dialog = _progress_dialog(window, label)
    dialog.setWindowModality(Qt.WindowModality.WindowModal)

    def report(done: float) -> None:
        dialog.setValue(int(done * STEPS))
        if dialog.wasCanceled():
            raise CancelledError

    try:
        yield report
    finally:
        dialog.reset()  # or it could still appear, over the next dialog
        dialog.deleteLater()


def _progress_dialog(window: QWidget, label: str) -> QProgressDialog:
    dialog = QProgressDialog(label, "Cancel", 0, STEPS + 1, window, minimumDuration=400)
    dialog.setWindowTitle("Evolectern")
    return dialog


def end_all(window: QWidget) -> None:
    for task in window.findChildren(Task):
        task.blockSignals(True)
        task.requestInterruption()
        while not task.wait(100):
            stop_children()
