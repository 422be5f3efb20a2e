"""The window while it is on the Experiment tab, and the way from there to a run and back."""

from collections.abc import Mapping
from functools import cached_property, partial
from math import isnan
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QStackedWidget
from shiboken6 import isValid

from engine.errors import InputError
from engine.experiments.results import Results
from engine.progress import Progress, StoppedError
from engine.run import Run
from engine.settings import Settings
from engine.timeline import Timeline
from engine.wording import number, shorten
from gui.panels.trust import may_run
from gui.recovery import last_experiment
from gui.task import Task
from gui.theme import Theme
from gui.time_bar import TABS
from gui.widgets import stacked, tab_bar

if TYPE_CHECKING:
    from gui.experiment.lab import Lab
    from gui.window import Window


class ExperimentTab(QObject):
    """The lab itself is made when it is first needed, so that the window opens sooner."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.is_shown = False
        self.run_menus: list[QMenu] = []  # whose actions mean nothing here
        self._silenced: list[QAction] = []
        self._home: Settings | None = None  # the form's, while one of the runs is being visited
        self._foreign: Settings | None = None  # left in the form, as some code was not agreed to
        self.leaves = tab_bar("Plan or settings", ("Plan", "Settings"))
        self.leaves.hide()
        self.leaves.currentChanged.connect(self._arrange)
        self._forms, self.pages = QStackedWidget(), QStackedWidget()
        self._forms.addWidget(window.form)
        self.pages.addWidget(window.workspace)
        self.side = stacked(self.leaves, self._forms, stretching=self._forms)
        self.menu = QMenu("Ex&periment", window)
        self.menu.aboutToShow.connect(lambda: self.lab)
        self._reopen = self.menu.addAction("Reopen the &last experiment")
        self._reopen.triggered.connect(lambda: window.documents.recover(str(last_experiment())))
        self.menu.aboutToShow.connect(lambda: self._reopen.setEnabled(last_experiment().exists()))
        window.form.changed.connect(self._on_edited)

    @cached_property
    def lab(self) -> "Lab":
        from gui.experiment.lab import Lab

        window = self._window
        lab = Lab(window, window.form.settings, window.appearance.theme)
        lab.exporter.covers = window.exporter.covers
        self._forms.addWidget(lab.planner)
        self.pages.addWidget(lab.board)
        self.side.layout().addWidget(lab.footer)  # type: ignore[union-attr]
        lab.footer.hide()
        self.menu.insertActions(self._reopen, [lab.start, lab.add])
        self.menu.insertMenu(self._reopen, lab.planner.menu)
        self.menu.insertActions(self._reopen, [lab.clear, lab.save])
        self.menu.insertMenu(self._reopen, lab.exporter.menu)
        self.menu.insertSeparator(self._reopen)
        self.menu.insertMenu(self._reopen, lab.earlier)
        window.addActions([lab.start, lab.add])
        lab.start.setEnabled(False)
        for said in (lab.said, lab.exporter.said):
            said.connect(window.status.say)
        for failed in (lab.conductor.failed, lab.exporter.failed):
            failed.connect(window.complain)
        lab.exporter.saved.connect(window.documents.recent_files.remember)
        lab.headline.connect(self._show_headline)
        lab.settings_wanted.connect(self._show_settings)
        lab.committing.connect(self._commit)
        lab.board.run_wanted.connect(self._visit)
        return lab

    @property
    def has_lab(self) -> bool:
        return "lab" in vars(self)

    def open(self, results: Results) -> None:
        self._home = self._foreign = None
        self._go_to(len(TABS) - 1)
        self.leaves.setCurrentIndex(0)
        self.lab.open(results)

    def on_opened(self, is_run: bool) -> None:
        """Something else is in the form. Settings may be meant for the experiment; a run is not."""
        self._home, settings = None, self._window.form.settings
        if self.has_lab and not settings.problem.same_as(self.lab.planner.draft.settings.problem):
            self.lab.restart(settings)  # the old plan would run another problem than is on screen
        if self.is_shown and is_run:
            self._go_to(0)
        elif self.is_shown:
            self._follow()

    def set_shown(self, shown: bool) -> None:
        if shown == self.is_shown:
            return
        window, lab, self.is_shown = self._window, self.lab, shown
        if shown:
            window.engine.ask(lambda session: None)  # which pauses
            if self._home:
                window.show_run(self._home)
            self._home = None
            self._follow()
            menus = (*self.run_menus, window.controls.view_button.menu())
            self._silenced = [
                action
                for menu in menus
                for action in menu.actions()
                if action.isEnabled() and not action.property("anywhere")
            ]
        for action in filter(isValid, self._silenced):  # the list of branches is made anew
            action.setEnabled(not shown)
        lab.start.setEnabled(shown)
        window.controls.export_button.setMenu((lab if shown else window).exporter.menu)
        window.controls.speed.setEnabled(not shown)
        window.time_bar.timeline.setVisible(not shown)
        window.status.say("")
        self._show_headline(lab.describe())
        self._arrange()

    def set_theme(self, theme: Theme) -> None:
        if self.has_lab:
            self.lab.board.set_theme(theme)

    def may_close(self) -> bool:
        return not self.has_lab or self.lab.exporter.may_close()

    def finish(self) -> None:
        if self.has_lab:
            self.lab.conductor.finish()

    def _arrange(self) -> None:
        window, lab, shown = self._window, self.lab, self.is_shown
        if not self.leaves.hasFocus():
            window.setFocus()  # or hiding a page would pass the keys on to some field
        for each in (self.leaves, lab.footer):
            each.setVisible(shown)
        is_planning = shown and not self.leaves.currentIndex()
        self._forms.setCurrentWidget(lab.planner if is_planning else window.form)
        self.pages.setCurrentWidget(lab.board if shown else window.workspace)

    def _go_to(self, tab: int) -> None:
        self._window.time_bar.tabs.setCurrentIndex(tab)

    def _show_headline(self, text: str) -> None:
        self._window.status.show_instead(text if self.is_shown else None)

    def _follow(self, edits: Mapping[str, Any] | None = None) -> None:
        if self._window.form.settings != self._foreign:
            self.lab.follow(self._window.form.settings, edits)

    def _commit(self) -> None:
        self._window.commit_typing()
        self._follow()

    def _on_edited(self, edits: Mapping[str, Any]) -> None:
        if self.is_shown:
            self._follow(edits)

    def _show_settings(self, settings: Settings) -> None:
        if may_run(self._window, settings):
            self._window.show_run(settings)
            self._follow()
        else:
            self._foreign = self._window.form.settings

    def _visit(self, cell: int, run: int) -> None:
        """Make one of the runs again, with its history, and show it at its end."""
        exhibit, window = self.lab.board.exhibit, self._window
        assert exhibit
        results = exhibit.report.results
        settings = results.plan.settings_of(cell, run)
        if not self.findChild(Task) and may_run(window, settings):
            task = Task(self, partial(_make, settings))
            task.succeeded.connect(partial(self._arrive, results, cell, run))
            task.failed.connect(window.complain)
            task.start_in_view(window, "Making the run again…")

    def _arrive(self, results: Results, cell: int, run: int, timeline: Timeline) -> None:
        window, records = self._window, results.trials[cell].records
        home = self._home or window.form.settings
        window.show_run(timeline)
        self._go_to(0)
        self._home = home
        news = f"Run {run + 1} of {shorten(results.plan.cells[cell].name, 40)}."
        ours = timeline.head.log["best_so_far"][-1]
        for theirs in records["best_fitness"][records["run"] == run].tolist():
            if theirs != ours and not (isnan(theirs) and isnan(ours)):
                news = f"In the experiment it ended on {number(theirs)}; here it went otherwise."
        window.status.say(f"{news} Home rewinds it, and 5 goes back.")


def _make(settings: Settings, progress: Progress) -> Timeline:
    """If it fails on the way, it ends there, and will say why when it is run on."""
    run, stop = Run(settings), settings.stop
    try:
        while not run.finished:
            spent = run.log()["evaluations"][-1] / (stop.evaluations or float("inf"))
            progress(max(spent, run.number / stop.last_generation))
            run.advance()
    except StoppedError:
        raise
    except InputError:
        pass
    return Timeline.of(run.snapshot())
