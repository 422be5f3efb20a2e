"""Writing a long file in the background, with progress and a way to cancel."""

from collections.abc import Callable

from PySide6.QtCore import QThread, QTimer, Signal
from PySide6.QtWidgets import QProgressDialog, QWidget

from engine.errors import InputError
from engine.files.logs import Progress


class _CancelledError(Exception):
    pass


class Task(QThread):
    succeeded = Signal()
    failed = Signal(str)

    def __init__(self, window: QWidget, label: str, steps: int, work: Callable[[Progress], None]):
        super().__init__(window)
        self._work, self._done = work, 0
        self.dialog = QProgressDialog(label, "Cancel", 0, steps + 1, window, minimumDuration=400)
        self.dialog.setWindowTitle("Evolectern")
        self.dialog.canceled.connect(self.requestInterruption)
        ticker = QTimer(self, interval=100)
        ticker.timeout.connect(lambda: self.dialog.setValue(self._done))
        ticker.start()
        self.dialog.canceled.connect(ticker.stop)
        for tidy in (ticker.stop, self.dialog.deleteLater, self.deleteLater):
            self.finished.connect(tidy)

    def run(self) -> None:
        try:
            self._work(self._report)
        except _CancelledError:
            return
        except InputError as error:
            self.failed.emit(str(error))
        else:
            self.succeeded.emit()

    def _report(self, done: int) -> None:
        self._done = done
        if self.isInterruptionRequested():
            raise _CancelledError
