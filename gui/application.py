"""Starting Qt, and the care that a threaded Qt program needs."""

import gc
import os
import signal
import sys
import traceback
from functools import partial
from importlib.resources import files
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QMessageLogContext, Qt, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QFontDatabase, QIcon
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from engine import __version__
from gui.system import install_command
from gui.theme import font

if TYPE_CHECKING:
    from engine.files.sources import Document


def application(*arguments: str) -> QApplication:
    """The one QApplication, with our font and style."""
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        qInstallMessageHandler(_explain_failure)
        app = QApplication(["evolectern", *arguments])
        qInstallMessageHandler(None)
    if app.applicationName() != "Evolectern":
        app.setOrganizationName("Evolectern")
        app.setApplicationName("Evolectern")
        app.setApplicationVersion(__version__)
        for weight in ("Regular", "SemiBold"):
            file = files("resources").joinpath("fonts", f"Inter-{weight}.otf")
            QFontDatabase.addApplicationFontFromData(file.read_bytes())
        app.setStyle("Fusion")
        app.setFont(font())
        app.setWindowIcon(QIcon(str(files("resources").joinpath("icon.svg"))))
    return app


def open_window(start: "Document", source: str) -> int:
    app = application()
    from gui.panels.trust import may_run
    from gui.window import Window

    if not may_run(None, start):
        return 2

    # Lets the window take the interpreter from the engine's thread within a millisecond.
    sys.setswitchinterval(0.001)
    window = Window(start, source)
    sys.excepthook = partial(_report, window)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    window.show()

    # The collector must never run in the engine's thread, where destroying a widget crashes.
    # What was imported lives for ever, and freezing it keeps each collection short.
    gc.freeze()
    collector = QTimer(app, interval=2000)
    collector.timeout.connect(gc.collect)
    collector.start()
    return app.exec()


def _explain_failure(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    """Qt aborts if it cannot reach a screen. Say what to do, and leave first."""
    if kind != QtMsgType.QtFatalMsg:
        return
    advice = "there is no display; `evolectern run` works without one."
    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        advice = (
            "the display does not answer, or Qt lacks a library; "
            f"on Debian or Ubuntu, run: {install_command()}"
        )
    print(f"evolectern: Cannot open a window: {advice}", file=sys.stderr, flush=True)
    os._exit(2)


def _report(
    window: QWidget, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    sys.__excepthook__(kind, error, trace)
    # Queued, because this may be the engine's thread or the middle of a paint.
    QTimer.singleShot(0, window, partial(_apologise, window, error))


def _apologise(window: QWidget, error: BaseException) -> None:
    if window.findChild(QMessageBox, "fault"):
        return
    box = QMessageBox(window, icon=QMessageBox.Icon.Critical)
    box.setObjectName("fault")
    box.setText("Evolectern has met a fault of its own. You can still save the run on screen.")
    box.setDetailedText("".join(traceback.format_exception(error)))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
