"""The Export menu for an experiment."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QApplication, QWidget

from engine.cover import Cover
from engine.experiments.exports import EXPORTS
from engine.experiments.report import Report
from engine.experiments.tables import summary_sheet
from engine.files.reports import Contents, of_experiment
from gui.experiment.board import Board
from gui.experiment.plots.base import Exhibit
from gui.export.reporter import Reporter
from gui.views.base import Figure

_FILES = {
    "Every &run as CSV…": "runs.csv",
    "Summary as &CSV…": "summary.csv",
    "Summary as &Markdown…": "summary.md",
    "Summary as &LaTeX…": "summary.tex",
    "The &plan as TOML…": "experiment.toml",
}


class ExperimentExporter(Reporter[Exhibit]):
    def __init__(self, window: QWidget, board: Board, exhibit: Callable[[], Exhibit]) -> None:
        charts: list[Figure[Exhibit]] = list(board.charts.values())
        super().__init__(window, charts, exhibit, charts)
        self.menu.addAction("Rep&ort…", self.report)
        self.menu.addSeparator()
        for text, name in _FILES.items():
            self.menu.addAction(text, partial(self.write, name))
        self.menu.addSeparator()
        self.menu.addAction("Copy summary", self.copy_summary)

    def covered(self, exhibit: Exhibit) -> Report:
        report, cover = exhibit.report, self.covers.of(self.cover_of(exhibit))
        return replace(report, results=replace(report.results, cover=cover))

    def cover_of(self, frame: Exhibit) -> Cover:
        return frame.report.results.cover

    def contents(self, frame: Exhibit) -> Contents:
        return of_experiment(self.covered(frame))

    def write(self, name: str) -> None:
        report = self.covered(self._frame())
        self.save_as(name, partial(EXPORTS[name], report), reopens=name.startswith("experiment"))

    def copy_summary(self) -> None:
        QApplication.clipboard().setText(summary_sheet(self._frame().report).as_tabs())
        self.said.emit("Copied the summary.")
