"""The window in which GAs meet Levenberg-Marquardt."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QProgressBar,
    QSplitter,
    QStackedWidget,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from engine.problems.heart_rate import HeartRateFit
from engine.progress import Progress, part
from engine.running.contest import Contest, hold, holding_out
from engine.running.entering import Field, entered
from engine.running.models import MODELS
from engine.running.standings import EXPORTS, details, summary
from engine.wording import shorten
from gui.export.exporter import Exporter
from gui.export.saver import last_folder
from gui.running.charts import CONTEST_CHARTS
from gui.sheet_view import SheetView
from gui.task import STEPS, Task
from gui.theme import Theme
from gui.views.base import Figure
from gui.widgets import (
    ComboBox,
    beside,
    menu_button,
    outlined,
    plain_label,
    reachable,
    stacked,
    tab_bar,
    title_bar,
)

_FILES = {"csv": "&CSV", "md": "&Markdown", "tex": "&LaTeX"}


class ContestExporter(Exporter[Contest]):
    def __init__(
        self, window: QWidget, charts: list[Figure[Contest]], contest: Callable[[], Contest]
    ) -> None:
        super().__init__(window, charts, contest, charts)
        for suffix, label in _FILES.items():
            self.menu.addAction(f"Table as {label}…", partial(self.write, f"comparison.{suffix}"))

    def write(self, name: str) -> None:
        contest = self._frame()
        self.save_as(name, lambda path, _: EXPORTS[name](contest, path))


class Arena(QDialog):
    _advanced = Signal(object, object, object)  # a task, its field, and the contest so far

    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("GA against LM")
        self.contest: Contest | None = None
        self.task: Task | None = None
        self._fit: HeartRateFit | None = None
        self._has_chosen = False  # a model
        self._field, self._seed = Field([], [], []), 1
        self.charts: list[Figure[Contest]] = [kind(theme) for kind in CONTEST_CHARTS]
        self.exporter = ContestExporter(self, self.charts, self._whole)
        self.summary, self.details = SheetView("Summary"), SheetView("Every fit")
        self.notes, self.news = plain_label(name="footnote", wraps=True), plain_label(wraps=True)
        self.bar = QProgressBar(maximum=STEPS, textVisible=False)
        self.model = ComboBox("Model")
        for name, model in MODELS.items():
            self.model.addItem(model.label, name)
        self.buttons = {
            text: reachable(outlined(text, tip))
            for text, tip in (
                ("This student", "The run that is in the main window"),
                ("The paper's ten", "Synthetic students, made from its fitted values"),
                ("A class's files…", "Recordings, or saved fits"),
                ("Stop", "Keep the students who are done"),
            )
        }
        acts = (self._enter_this, partial(self.enter, []), self._ask_files, self.stop)
        for button, act in zip(self.buttons.values(), acts, strict=True):
            button.clicked.connect(lambda *_, act=act: act())
        self.model.activated.connect(self._again)
        self._export = reachable(menu_button("Export", self.exporter.menu))
        self._ticker = QTimer(self, interval=100)
        self._ticker.timeout.connect(self._show_progress)
        self._advanced.connect(self._show)
        for told in (self.exporter.said, self.exporter.failed):
            told.connect(self.news.setText)
        self._lay_out()

    def _lay_out(self) -> None:
        *entries, stop = self.buttons.values()
        top = (plain_label("Fit"), *entries, plain_label("  Model"), self.model)
        self.chart_tabs, self._chart_pane = _tabbed(
            "Charts", self.charts, *(c.controls for c in self.charts)
        )
        self.table_tabs, tables = _tabbed("Tables", [self.summary, self.details])
        self.table_tabs.currentChanged.connect(self._show_notes)
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(self._chart_pane)
        splitter.addWidget(stacked(tables, self.notes, stretching=tables))
        splitter.setSizes([5200, 4800])
        layout = QVBoxLayout(self)
        layout.addWidget(
            beside(*top, gap := QWidget(), self.bar, stop, self._export, stretching=gap)
        )
        layout.addWidget(self.news)
        layout.addWidget(splitter, stretch=1)
        self.resize(1060, 600)

    def open_on(self, fit: HeartRateFit | None, seed: int) -> None:
        """It starts at once, unless it has results for this very student."""
        is_same = self.contest and seed == self._seed and fit == self._fit
        self._fit, self._seed = fit, seed
        self.buttons["This student"].setEnabled(fit is not None)
        self.show()
        self.activateWindow()
        if not is_same:
            self._has_chosen = False
            self.buttons["This student" if fit else "The paper's ten"].click()

    def set_theme(self, theme: Theme) -> None:
        for chart in self.charts:
            chart.set_theme(theme)

    def enter(self, sources: list[str]) -> None:
        self._suggest("lag" if sources else "five-parameter")
        self._start(lambda model, progress: entered(sources, {"model": model}, progress))

    def stop(self) -> None:
        if self.task:
            self.task.requestInterruption()

    def reject(self) -> None:
        self.stop()
        super().reject()

    def _enter_this(self) -> None:
        assert self._fit
        self._suggest(self._fit.model)
        values = self._fit.as_dict()
        self._start(lambda model, _: Field([holding_out(values | {"model": model})], [""], []))

    def _ask_files(self) -> None:
        if paths := QFileDialog.getOpenFileNames(self, "A class's runs", last_folder())[0]:
            self.enter(paths)

    def _suggest(self, model: str) -> None:
        if not self._has_chosen:
            self.model.setCurrentIndex(self.model.findData(model))

    def _again(self) -> None:
        self._has_chosen = True
        self._start(self._gather)

    def _start(self, gather: Callable[[str, Progress], Field]) -> None:
        self.stop()
        self._gather, model, seed = gather, self.model.currentData(), self._seed

        def work(progress: Progress) -> None:
            field = gather(model, part(progress, 0, 0.1))
            for contest in hold(field.problems, seed, part(progress, 0.1, 0.9)):
                self._advanced.emit(task, field, contest)

        self.task = task = Task(self, work)
        task.failed.connect(self.news.setText)
        task.finished.connect(partial(self._on_finished, task))
        self.news.setText("Fitting in five ways…")
        self._show_busy()
        task.start()

    def _on_finished(self, task: Task) -> None:
        if task is self.task:
            self.task = None
            if task.was_cancelled:
                self.news.setText("Stopped.")
            self._show_busy()

    def _show_busy(self) -> None:
        for each in (self.bar, self.buttons["Stop"]):
            each.setVisible(bool(self.task))
        self._export.setEnabled(self.contest is not None)
        self._chart_pane.setVisible(self.contest is not None)
        self._show_progress()
        (self._ticker.start if self.task else self._ticker.stop)()

    def _show_progress(self) -> None:
        self.bar.setValue(int(STEPS * self.task.done) if self.task else 0)

    def _show(self, task: Task, field: Field, contest: Contest) -> None:
        if task is not self.task:
            return
        self._field, self.contest = field, contest
        self.summary.show_sheet(summary(self.contest))
        self.details.show_sheet(details(self.contest))
        for chart in self.charts:
            chart.display(self.contest)
        left_out = (f"Left out: {shorten(reason, 200)}" for reason in field.refusals[:3])
        more = [f"So are {len(field.refusals) - 3} more."] * (len(field.refusals) > 3)
        self.news.setText(" ".join([f"{self.summary.sheet.title}.", *left_out, *more]))
        self._show_notes()
        self._show_busy()

    def _show_notes(self) -> None:
        notes = self.summary.sheet.notes
        if self.table_tabs.currentIndex():
            notes = [*self.details.sheet.notes, *self._field.key()]
        self.notes.setText(" ".join(notes))

    def _whole(self) -> Contest:
        assert self.contest
        return self.contest


def _tabbed(name: str, pages: Sequence[QWidget], *others: QWidget) -> tuple[QTabBar, QWidget]:
    tabs, stack = tab_bar(name, (page.accessibleName() for page in pages)), QStackedWidget()
    for page in pages:
        stack.addWidget(page)
    tabs.currentChanged.connect(stack.setCurrentIndex)
    return tabs, stacked(title_bar(tabs, *others), stack, stretching=stack)
