"""An experiment's results: a plot above, and a table below."""

from dataclasses import replace
from typing import get_args

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar

from engine.experiments.design import Design, Outcome
from engine.experiments.report import Report
from engine.files.sheets import Sheet
from engine.wording import shorten
from gui.experiment.plots.base import Exhibit
from gui.experiment.plots.boxes import Boxes
from gui.experiment.plots.catalogue import CHARTS
from gui.experiment.plots.sweep import Sweep
from gui.experiment.runs import Runs
from gui.panels.editors import tooltip
from gui.sheet_view import SheetView
from gui.theme import Theme
from gui.widgets import ComboBox, plain_label, stacked, tab_bar, title_bar

_OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
_OUTCOME_LABELS = ("Best fitness", "Success rate", "Evaluations", "Generations", "Test error")
_SUMMARY, _RUNS, _DIFFERENCES = range(3)


class Board(QSplitter):
    run_wanted = Signal(int, object)  # a cell, and a run of it
    judging_changed = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.exhibit: Exhibit | None = None
        self._runs: Runs | None = None
        self.charts = {kind.name: kind(theme) for kind in CHARTS}
        self.invitation = plain_label(name="excuse", wraps=True)
        self.invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.chart_tabs = tab_bar("Plots", (kind.title for kind in CHARTS))
        self._plots = QStackedWidget()
        for page in (*self.charts.values(), self.invitation):
            self._plots.addWidget(page)
        controls = [chart.controls for chart in self.charts.values()]
        self._chart_bar = title_bar(self.chart_tabs, *controls)
        self.addWidget(stacked(self._chart_bar, self._plots, stretching=self._plots))

        self.summary, self.runs, self.differences = self._tables = [
            SheetView(name) for name in ("Summary", "Runs", "Differences")
        ]
        self.table_tabs = tab_bar("Tables", (table.accessibleName() for table in self._tables))
        self.outcome, self.baseline = ComboBox("Outcome"), ComboBox("Baseline")
        self.outcome.addItems(_OUTCOME_LABELS)
        self.outcome.setToolTip(tooltip(Design.parameters()["outcome"]))
        self.baseline.setToolTip("The combination that the others are tested against")
        self.baseline.setMaximumWidth(240)
        self._judging = [
            *(plain_label("Compare", "note"), self.outcome),
            *(plain_label("against", "note"), self.baseline),
        ]
        self._sheets = QStackedWidget()
        for table in self._tables:
            self._sheets.addWidget(table)
        self.notes = plain_label(name="footnote", wraps=True)
        bar = title_bar(self.table_tabs, *self._judging)
        self.addWidget(stacked(bar, self._sheets, self.notes, stretching=self._sheets))
        self.setSizes([5400, 4600])
        self._connect()
        self.clear()

    def _connect(self) -> None:
        self.chart_tabs.currentChanged.connect(self._show_chart)
        self.table_tabs.currentChanged.connect(self._show_table)
        for box in (self.outcome, self.baseline):
            box.activated.connect(self.judging_changed)
        for chart in self.charts.values():
            chart.picked.connect(self._pick)
            chart.sought.connect(self.run_wanted)
        self.summary.selectionModel().selectionChanged.connect(self._on_selected)
        self.summary.activated.connect(lambda: self.table_tabs.setCurrentIndex(_RUNS))
        self.runs.clicked.connect(self._on_run_clicked)
        self.runs.activated.connect(self._on_run_clicked)
        self.runs.setSelectionMode(self.runs.SelectionMode.SingleSelection)
        self.runs.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        header = self.runs.horizontalHeader()
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._show_table)

    @property
    def judging(self) -> tuple[Outcome, int]:
        """The outcome and the baseline that are chosen."""
        return _OUTCOMES[self.outcome.currentIndex()], max(0, self.baseline.currentIndex())

    @property
    def table(self) -> SheetView:
        return self._tables[self.table_tabs.currentIndex()]

    def set_theme(self, theme: Theme) -> None:
        for chart in self.charts.values():
            chart.set_theme(theme)
        self._show_table()

    def clear(self) -> None:
        self.exhibit = self._runs = None
        self._show_parts()
        self.table_tabs.setCurrentIndex(_DIFFERENCES)

    def show_differences(self, sheet: Sheet) -> None:
        self.differences.show_sheet(sheet)
        self._show_table()

    def show_report(self, report: Report, summary: Sheet) -> None:
        before = self.exhibit
        is_new = before is None or before.report.plan is not report.plan
        self.exhibit = Exhibit(report, () if is_new or not before else before.chosen)
        if is_new:
            self._take_up(report, before)
        chosen = self.exhibit.chosen
        self.summary.show_sheet(summary)
        self._select(chosen)
        self._show_chart()
        self._show_table()

    def _take_up(self, report: Report, before: Exhibit | None) -> None:
        plan = report.plan
        self.outcome.setItemText(0, f"Best {report.measure}")
        for index, outcome in enumerate(_OUTCOMES):
            self.outcome.view().setRowHidden(index, not plan.offers(outcome))  # type: ignore[attr-defined]
        self.outcome.setCurrentIndex(_OUTCOMES.index(report.outcome))
        self.baseline.clear()
        self.baseline.addItems([shorten(cell.name, 60) for cell in plan.cells])
        self.baseline.setCurrentIndex(report.baseline)
        self._show_parts()
        for index, kind in enumerate(CHARTS):
            _offer(self.chart_tabs, index, kind.fits(plan))
        keys = [axis.key for axis in plan.axes]
        is_like = before and keys == [axis.key for axis in before.report.plan.axes]
        if not (is_like and CHARTS[self.chart_tabs.currentIndex()].fits(plan)):
            has_numbers = any(len(axis.numbers or ()) > 1 for axis in plan.axes)
            self.chart_tabs.setCurrentIndex(CHARTS.index(Sweep if has_numbers else Boxes))
        self.table_tabs.setCurrentIndex(_SUMMARY)

    def _show_parts(self) -> None:
        count = len(self.exhibit.report.lines) if self.exhibit else 0
        self._chart_bar.setVisible(count > 0)
        for index, widget in enumerate(self._judging):
            widget.setVisible(count > index // 2)
        for index in (_SUMMARY, _RUNS):
            _offer(self.table_tabs, index, count > 0)
        self._show_chart()

    def _show_chart(self) -> None:
        charts = list(self.charts.values())
        current = charts[self.chart_tabs.currentIndex()]
        self._plots.setCurrentWidget(current if self.exhibit else self.invitation)
        for chart in charts:
            chart.controls.setVisible(chart is current)
            if self.exhibit:
                chart.display(self.exhibit)

    def _show_table(self) -> None:
        if self.table is self.runs and self.exhibit:
            report, header = self.exhibit.report, self.runs.horizontalHeader()
            self._runs = Runs(report, list(self.exhibit.chosen or range(len(report.lines))))
            is_falling = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            self._runs.sort(header.sortIndicatorSection(), is_falling)
            self.runs.show_sheet(self._runs.sheet())
        self._sheets.setCurrentWidget(self.table)
        self.notes.setText(shorten(" ".join(self.table.sheet.notes), 700))

    def _pick(self, cell: int | None) -> None:
        self._select(() if cell is None else (cell,))
        if cell is not None:
            self.summary.scrollTo(self.summary.model().index(cell, 0))

    def _select(self, cells: tuple[int, ...]) -> None:
        selection, model = QItemSelection(), self.summary.model()
        for cell in cells:
            selection.select(model.index(cell, 0), model.index(cell, 0))
        flags = QItemSelectionModel.SelectionFlag
        self.summary.selectionModel().select(selection, flags.ClearAndSelect | flags.Rows)

    def _on_selected(self) -> None:
        chosen = tuple(sorted(each.row() for each in self.summary.selectionModel().selectedRows()))
        if self.exhibit and chosen != self.exhibit.chosen:
            self.exhibit = replace(self.exhibit, chosen=chosen)
            self._show_chart()
            self._show_table()

    def _on_run_clicked(self, index: QModelIndex) -> None:
        if self._runs and self.isVisible():  # a double click has opened it already
            self.run_wanted.emit(*self._runs.run_at(index.row()))


def _offer(tabs: QTabBar, index: int, is_offered: bool) -> None:
    if tabs.isTabVisible(index) != is_offered:  # or Qt forgets that it has to lay them out
        tabs.setTabVisible(index, is_offered)
        tabs.updateGeometry()
