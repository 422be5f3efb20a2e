"""The Export menu for a run."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from engine.cover import Cover
from engine.files import running
from engine.files.logs import individuals_bytes, log_rows, write_individuals, write_log
from engine.files.models import write_model, write_predictions, write_python
from engine.files.saved_run import save_run
from engine.files.settings_file import write_settings
from engine.problems.programme import Programme
from engine.problems.supervised import Supervised
from engine.problems.trees import TreeProblem
from engine.timeline import Timeline
from gui.export.reporter import Reporter
from gui.export.saver import last_folder
from gui.frame import Frame
from gui.task import waiting
from gui.views.base import Figure, View
from gui.views.catalogue import OF_A_RUN

if TYPE_CHECKING:
    from engine.files.reports import Contents

_MOST_ROWS_TO_COPY = 100_000
_OF_THE_RUNNING_LAB = {
    "fit.csv": "Fitted c&urve as CSV…",
    "fit.md": "Para&meters as Markdown…",
    "programme.csv": "Programme as C&SV…",
    "programme.md": "Programme as &Markdown…",
}


class RunExporter(Reporter):
    def __init__(self, window: QWidget, views: list[View], frame: Callable[[], Frame]) -> None:
        self._views, figures = views, [view for view in views if isinstance(view, Figure)]
        super().__init__(
            window, figures, frame, [each for each in figures if type(each) in OF_A_RUN]
        )
        self.menu.addAction("Rep&ort…", self.report)
        self.menu.addAction("A&nimation…", self.animate)
        self.menu.addSeparator()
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
            self.save_as(
                name, lambda path, _: running.writers(head.setup.problem)[name](head, path)
            )

    def print_programme(self) -> None:
        from gui.export.paper import write_programme

        frame = self._frame()
        if not isinstance(frame.head.setup.problem, Programme):  # another has just been opened
            return
        if frame.head.flaw:
            self.failed.emit(f"{frame.head.flaw}.")
        elif path := self._ask_file("programme.pdf"):
            with self._saving(path.name):
                write_programme(Frame(frame.timeline, frame.head), path)

    def covered(self, frame: Frame) -> Timeline:
        return replace(frame.timeline, cover=self.covers.of(frame.timeline.cover))

    def cover_of(self, frame: Frame) -> Cover:
        return frame.timeline.cover

    def contents(self, frame: Frame) -> "Contents":
        from engine.files.reports import of_run

        return of_run(self.covered(frame))

    def at_its_end(self, frame: Frame) -> Frame:
        return (
            Frame(frame.timeline, frame.head, highlight=frame.highlight) if frame.is_past else frame
        )

    def animate(self) -> None:
        from gui.export.animation import Film
        from gui.export.dialogs import AnimationDialog

        frame = self._frame()
        if not frame.head.number:
            self.failed.emit("There is only generation 0 so far; run it first.")
            return
        views = [view for view in self._views if view.suits(frame)]
        dialog = AnimationDialog(self._window, views, frame.head.number)
        if dialog.exec() and (path := self._ask_file("animation.gif")):
            chosen = [(type(view), view.choices) for view in dialog.picker.picked]
            film = Film(
                chosen, frame, dialog.first.value(), dialog.last.value(), dialog.rate.value()
            )
            with (
                self._saving(path.name),
                waiting(self._window, "Drawing the animation…") as progress,
            ):
                film.write(film.shoot(progress), path)
        dialog.deleteLater()

    def save_model(self) -> None:
        head = self._frame().head
        self.save_as("model.txt", lambda path, _: write_model(head, path))

    def save_python(self) -> None:
        head = self._frame().head
        self.save_as("model.py", lambda path, _: write_python(head, path))

    def save_predictions(self) -> None:
        head, caption = self._frame().head, "The table to make predictions for"
        if source := QFileDialog.getOpenFileName(self._window, caption, last_folder())[0]:
            self.save_as(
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
        self.save_as("run.evo", partial(save_run, self.covered(self._frame())), reopens=True)

    def save_log(self) -> None:
        self.save_as("log.csv", partial(write_log, self._frame().head))

    def save_individuals(self) -> None:
        gigabytes = individuals_bytes(self._frame().head) / 1e9
        if gigabytes < 0.5 or self._agrees(
            f"The table will take about {gigabytes:,.1f} GB. Go on?"
        ):
            self.save_as("individuals.csv", partial(write_individuals, self._frame().head))

    def save_settings(self) -> None:
        settings = self._frame().head.recipe
        if path := self._ask_file("settings.toml"):
            with self._saving(path.name):
                write_settings(settings, path)
                self.saved.emit(path)

    def _settle(self, figure: View, frame: Frame) -> None:
        """A figure that reads through the run's past may take a while, and can be cancelled."""
        if figure.inquiry and not figure.inquiry.is_settled(frame):
            with waiting(self._window, figure.inquiry.doing) as progress:
                figure.inquiry.settle(frame, progress)
