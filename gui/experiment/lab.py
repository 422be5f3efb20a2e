"""Joins the plan, the work and the results of an experiment."""

from collections.abc import Mapping
from copy import copy
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QProgressBar, QVBoxLayout, QWidget

from engine.errors import InputError, SettingError
from engine.experiments.draft import Draft
from engine.experiments.exports import as_judged
from engine.experiments.plan import Plan
from engine.experiments.report import Report
from engine.experiments.results import Results
from engine.experiments.tables import describe_plan, label_headings
from engine.files.sheets import Sheet
from engine.settings import Settings
from engine.settings.naming import declared
from engine.wording import counted, number, shorten
from gui.experiment.board import Board
from gui.experiment.conductor import Conductor
from gui.experiment.exporter import ExperimentExporter
from gui.experiment.planner import Planner
from gui.experiment.plots.base import Chart, Exhibit
from gui.menus import ListMenu
from gui.panels.trust import may_run
from gui.sheet_view import NO_SHEET
from gui.theme import Theme
from gui.widgets import beside, outlined, plain_label, tool_button

_EARLIER = 5
_ADD_TIP = "Keep the settings as a named variant, to compare with others (Ctrl+D)"


class Lab(QObject):
    said = Signal(str)
    headline = Signal(str)
    committing = Signal()  # whatever is being typed is about to be needed
    settings_wanted = Signal(object)  # to be put in the form

    def __init__(self, window: QWidget, settings: Settings, theme: Theme) -> None:
        super().__init__(window)
        self._window = window
        self.plan: Plan | None = None  # of the draft, unless that is wrong
        self._is_wanted = False  # whether to start as soon as it is planned
        self._earlier: list[Report] = []
        self.planner, self.board = Planner(Draft(settings)), Board(theme)
        self.conductor = Conductor(self)
        self.exporter = ExperimentExporter(window, self.board, self._exhibit)
        self.start = self._action("&Start or cancel", "Space", self.toggle)
        self.add = self._action("&Add current settings", "Ctrl+D", self._add)
        self.save = self._action("Sa&ve…", "", partial(self.exporter.write, "experiment.evo"))
        self.clear = self._action(
            "&Clear the plan", "", lambda: self.restart(self.planner.draft.settings)
        )
        self.earlier = ListMenu("&Earlier experiments", window)
        self.earlier.fill([])
        self.footer = self._footer()
        self._connect()
        self._show_state()
        self._replan()

    def _action(self, text: str, keys: str, act: Any) -> QAction:
        action = QAction(text, self)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(act)
        return action

    def _footer(self) -> QWidget:
        self.count, self.error = plain_label(wraps=True), plain_label(name="error", wraps=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Runs made")
        self.button = tool_button("Start", "Make the runs (Space)")
        self.button.setObjectName("run")
        self.button.clicked.connect(self.toggle)
        adder = outlined("Add current settings", _ADD_TIP)
        adder.clicked.connect(self.add.trigger)
        self.spreader = outlined(
            "Apply my changes to every variant", "Those that you have made under Settings since"
        )
        self.spreader.clicked.connect(self.planner.spread_edits)
        column = QVBoxLayout(footer := QWidget())
        column.setContentsMargins(10, 4, 6, 2)
        column.setSpacing(5)
        gap = QWidget()
        buttons = beside(adder, gap, self.button, stretching=gap)
        for widget in (self.error, self.count, self.progress, self.spreader, buttons):
            column.addWidget(widget)
        return footer

    def _connect(self) -> None:
        self.planner.changed.connect(self._replan)
        self.planner.refused.connect(self.said)
        self.planner.settings_wanted.connect(self.settings_wanted)
        self.conductor.planned.connect(self._on_planned)
        self.conductor.reported.connect(self._on_reported)
        self.conductor.ended.connect(self._show_state)
        self.board.judging_changed.connect(self._on_judging_changed)
        self.earlier.chosen.connect(lambda report: self.open(as_judged(report)))
        for chart in self.board.charts.values():
            chart.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            chart.customContextMenuRequested.connect(partial(self._offer_exports, chart))

    # From the window

    def follow(self, settings: Settings, edits: Mapping[str, Any] | None = None) -> None:
        if settings != self.planner.draft.settings:
            self.planner.draft.follow(settings, edits)
            self.planner.follow_settings()

    def restart(self, settings: Settings) -> None:
        """An empty plan. Any results stay until the next start."""
        self.planner.show_draft(Draft(settings))

    def open(self, results: Results) -> None:
        if self.conductor.is_running:
            news = "The last experiment was stopped; it is under Experiment → Earlier experiments."
            QTimer.singleShot(0, self, partial(self.said.emit, news))
        self.conductor.cancel()
        self._put_aside(results)
        self.planner.show_draft(draft := Draft.of(results.plan))
        self.board.clear()
        self.conductor.show(results, None, None)
        self._show_state()
        self.settings_wanted.emit(draft.settings)
        self._replan()

    def toggle(self) -> None:
        self.committing.emit()
        if self.conductor.is_running:
            self.conductor.cancel()
        elif self.conductor.planning.is_busy:
            self._is_wanted = True
        else:
            self._start()

    # Planning and running

    def _add(self) -> None:
        self.committing.emit()
        count = len(self.planner.draft.variants)
        self.planner.add_variant()
        if len(names := list(self.planner.draft.variants)) > count:
            more = " Change a setting, and add that too." * (len(names) == 1)
            self.said.emit(f"Added {names[-1]}.{more}")

    def _replan(self) -> None:
        draft = self.planner.draft
        source = draft.source
        # These are chosen beside the results, and one that no longer fits is no mistake.
        design = {
            k: copy(x) for k, x in source["experiment"].items() if k not in ("outcome", "baseline")
        }
        self.conductor.plan(source | {"experiment": design}, dict(draft.files))

    def _on_planned(self, plan: Plan | None, detail: Sheet | InputError) -> None:
        self.plan = plan
        self.planner.show_plan(plan, detail.key if isinstance(detail, SettingError) else "")
        typed = next((row.mistake for row in self.planner.rows if row.mistake), "")
        self.error.setText("" if isinstance(detail, Sheet) else typed or _sentence(detail))
        self.board.show_differences(detail if isinstance(detail, Sheet) else NO_SHEET)
        self._show_state()
        if self._is_wanted and not self.conductor.is_running:
            self._start()
        self._is_wanted = False

    @property
    def _is_current(self) -> bool:
        """Whether the results are of the plan as it now is."""
        results = self.conductor.results
        if not (self.plan and results):
            return False
        return self.plan is results.plan or _essence(self.plan) == _essence(results.plan)

    def _start(self) -> None:
        plan, conductor = self.plan, self.conductor
        if not plan or not all(may_run(self._window, cell.settings) for cell in plan.cells):
            return
        if conductor.results and self._is_current and conductor.results.is_complete:
            self.said.emit("It would come out the same. Change the plan, or take a new seed.")
            return
        if not self._is_current:
            before, results = conductor.report, Results.of(plan)
            outcome, baseline = "best", 0
            if before and plan.offers(before.outcome):
                outcome = before.outcome
            if before:
                names, name = (
                    [cell.name for cell in plan.cells],
                    before.plan.cells[before.baseline].name,
                )
                baseline = names.index(name) if name in names else 0
            self._put_aside(results)
            conductor.show(results, outcome, baseline)  # type: ignore[arg-type]
        self.said.emit("")
        conductor.start()
        self._show_state()

    def _put_aside(self, successor: Results) -> None:
        report = self.conductor.report
        kept = [report] if report and report.results.done else []
        others = (each for each in self._earlier if each is not report)
        self._earlier = [r for r in (*kept, *others) if r.results.trials is not successor.trials][
            :_EARLIER
        ]
        self.earlier.fill([(each, _title(each), each.caption) for each in self._earlier])

    def _on_reported(self, report: Report, summary: Sheet) -> None:
        if report.results.done:
            self.board.show_report(report, summary)
        elif self.board.exhibit and not self.conductor.is_running:
            self.board.clear()
        self._show_state()

    def _on_judging_changed(self) -> None:
        results, exhibit = self.conductor.results, self.board.exhibit
        if results and exhibit and results.plan is exhibit.report.plan:
            self.conductor.show(results, *self.board.judging)

    def _show_state(self) -> None:
        results, is_running = self.conductor.results, self.conductor.is_running
        is_partial = bool(self._is_current and results and 0 < results.done < results.plan.runs)
        self.button.setText("Cancel" if is_running else "Go on" if is_partial else "Start")
        self.button.setEnabled(is_running or self.plan is not None)
        self.error.setVisible(bool(self.error.text()))
        self.count.setVisible(self.plan is not None)
        self.count.setText(describe_plan(self.plan) if self.plan else "")
        self.spreader.setVisible(bool(self.planner.draft.variants and self.planner.draft.edits))
        self.progress.setVisible(is_running or is_partial)
        for each in (self.save, self.exporter.menu):
            each.setEnabled(self.board.exhibit is not None)
        self.board.invitation.setText("Running…" if is_running else _invitation(self.plan))
        if results:
            self.progress.setRange(0, results.plan.runs)
            self.progress.setValue(results.done)
        self.headline.emit(self.describe())

    def describe(self) -> str:
        results = self.conductor.results
        if not results or not (results.done or self.conductor.is_running):
            return ""
        runs = counted(results.plan.runs, "run")
        text = runs if results.is_complete else f"{results.done:,} of {runs}"
        text += f" in {number(results.seconds, 2)} s" * bool(results.done)
        text += f"; {results.failed:,} failed" * bool(results.failed)
        return text + ", from before the plan was changed" * (not self._is_current)

    def _exhibit(self) -> Exhibit:
        assert self.board.exhibit
        return self.board.exhibit

    def _offer_exports(self, chart: Chart, point: QPoint) -> None:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.exporter.offer(menu, chart)
        menu.popup(chart.mapToGlobal(point))


def _essence(plan: Plan) -> object:
    """All that decides its results."""
    return plan.design.repeats, plan.seed, [(c.name, c.target, c.settings) for c in plan.cells]


def _invitation(plan: Plan | None) -> str:
    if plan and len(plan.cells) > 1:
        return f"Space starts {counted(plan.runs, 'run')}."
    return (
        "One run of a random algorithm proves nothing.\n\nAdd a setting to vary, or collect "
        "variants with Add current settings. Then press Start."
    )


def _title(report: Report) -> str:
    varied = ", ".join(label_headings(report.plan)).lower() if report.plan.axes else "repeats"
    return f"{shorten(report.title, 32)}; {shorten(varied, 40)}; {report.caption}"


def _sentence(error: InputError) -> str:
    """Led by the name of the field, where the error has the key."""
    if not isinstance(error, SettingError):
        return str(error)
    key = error.key.removeprefix("experiment.")
    name = declared(key.removeprefix("vary.")).label if "." in key else key.replace("_", " ")
    return f"{name[0].upper()}{name[1:]} {error.reason}"
