"""The Export menu for a run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from engine.files import running
from engine.files.logs import individuals_bytes, log_rows, write_individuals, write_log
from engine.files.models import write_model, write_predictions, write_python
from engine.files.saved_run import save_run
from engine.files.settings_file import write_settings
from engine.problems.supervised import Supervised
from engine.problems.trees import TreeProblem
from engine.progress import CancelledError
from gui.export.exporter import Exporter, last_folder
from gui.export.paper import write_programme
from gui.frame import Frame
from gui.task import STEPS, progress_dialog
from gui.views.base import Figure
from gui.views.catalogue import OF_A_RUN

_MOST_ROWS_TO_COPY = 100_000
_OF_THE_RUNNING_LAB = {
    "fit.csv": "Fitted c&urve as CSV…",
    "fit.md": "Para&meters as Markdown…",
    "programme.csv": "Programme as C&SV…",
    "programme.md": "Programme as &Markdown…",
}


class RunExporter(Exporter):
    def __init__(self, window: QWidget, figures: list[Figure], frame: Callable[[], Frame]) -> None:
        super().__init__(
            window, figures, frame, [each for each in figures if type(each) in OF_A_RUN]
        )
        self.menu.addAction("&Log as CSV…", QKeySequence("Ctrl+L"), self.save_log)
        self.menu.addAction("Copy log", self.copy_log)
        self.menu.addAction("Every &individual as CSV…", self.save_individuals)
        self.menu.addAction("&Settings as TOML…", QKeySequence("Ctrl+T"), self.save_settings)
        self._model = [
            self.menu.addAction("Best tree as &text…", self.save_model),
            self.menu.addAction("Best tree as &Python…", self.save_python),
        ]
        self._predict = self.menu.addAction("P&redictions for a table…", self.save_predictions)
        self._running = {
            name: self.menu.addAction(text, partial(self.save_running, name))
            for name, text in _OF_THE_RUNNING_LAB.items()
        }
        self.menu.aboutToShow.connect(self._offer_what_applies)

    def _offer_what_applies(self) -> None:
        frame = self._frame()
        problem = frame.head.settings.problem
        for figure, menu in self.menus.items():
            menu.menuAction().setVisible(figure.suits(frame))
        for action in self._model:
            action.setVisible(isinstance(problem, TreeProblem))
        self._predict.setVisible(isinstance(problem, Supervised))
        for name, action in self._running.items():
            action.setVisible(name in running.writers(problem))

    def save_running(self, name: str) -> None:
        head = self._frame().head
        if head.flaw:
            self.failed.emit(f"{head.flaw}.")
        else:
            self._write(name, lambda path, _: running.writers(head.setup.problem)[name](head, path))

    def print_programme(self) -> None:
        frame = self._frame()
        if frame.head.flaw:
            self.failed.emit(f"{frame.head.flaw}.")
        elif path := self._ask_file("programme.pdf"):
            with self._saving(path.name):
                write_programme(Frame(frame.timeline, frame.head), path)

    def save_model(self) -> None:
        head = self._frame().head
        self._write("model.txt", lambda path, _: write_model(head, path))

    def save_python(self) -> None:
        head = self._frame().head
        self._write("model.py", lambda path, _: write_python(head, path))

    def save_predictions(self) -> None:
        head, caption = self._frame().head, "The table to make predictions for"
        if source := QFileDialog.getOpenFileName(self._window, caption, last_folder())[0]:
            self._write(
                "predictions.csv", lambda path, _: write_predictions(head, Path(source), path)
            )

    def copy_log(self) -> None:
        snapshot = self._frame().head
        if snapshot.number > _MOST_ROWS_TO_COPY:
            self.failed.emit(
                f"Only {_MOST_ROWS_TO_COPY:,} rows can be copied; save the log as CSV."
            )
            return
        lines = ("\t".join(map(str, row)) for row in log_rows(snapshot))
        QApplication.clipboard().setText("\n".join(lines))
        self.said.emit("Copied the log.")

    def save_run(self) -> None:
        self._write("run.evo", partial(save_run, self._frame().timeline), reopens=True)

    def save_log(self) -> None:
        self._write("log.csv", partial(write_log, self._frame().head))

    def save_individuals(self) -> None:
        gigabytes = individuals_bytes(self._frame().head) / 1e9
        if gigabytes < 0.5 or self._agrees(
            f"The table will take about {gigabytes:,.1f} GB. Go on?"
        ):
            self._write("individuals.csv", partial(write_individuals, self._frame().head))

    def save_settings(self) -> None:
        settings = self._frame().head.recipe
        if path := self._ask_file("settings.toml"):
            with self._saving(path.name):
                write_settings(settings, path)
                self.saved.emit(path)

    def _settle(self, figure: Figure, frame: Frame) -> None:
        """A figure that reads through the run's past may take a while, and can be cancelled."""
        if figure.inquiry and not figure.inquiry.is_settled(frame):
            dialog = progress_dialog(self._window, figure.inquiry.doing)
            dialog.setWindowModality(Qt.WindowModality.WindowModal)

            def report(done: float) -> None:
                dialog.setValue(int(done * STEPS))
                if dialog.wasCanceled():
                    raise CancelledError

            try:
                figure.inquiry.settle(frame, report)
            finally:
                dialog.deleteLater()
