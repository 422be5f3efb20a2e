"""The Running lab menu: from a recording to a fit, and from that to a contest or a programme."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QFileDialog, QFormLayout, QMenu, QSpinBox

from engine.errors import SettingError
from engine.problems.heart_rate import HeartRateFit
from engine.problems.programme import Programme
from gui.export.saver import last_folder
from gui.frame import Frame
from gui.views.running.findings import Findings
from gui.widgets import ok_and_cancel, plain_label

if TYPE_CHECKING:
    from gui.running.arena import Arena
    from gui.running.intake import Intake
    from gui.window import Window


class RunningLab(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self._runner: dict[str, int] = {}  # as last given
        self.menu = menu = QMenu("Running &lab", window)
        menu.addAction("&Open a recording…", self._ask_file)
        menu.addAction("&Type readings…", lambda: self.intake.type_in())
        menu.addSeparator()
        self.compare = menu.addAction("&GA against LM…", self._compare)
        self.plan = menu.addAction("&Plan a programme…", self._plan)
        self.print = menu.addAction("Programme as P&DF…", window.exporter.print_programme)
        for action in (self.compare, self.plan, self.print):
            action.setIconText(action.text().replace("&", ""))
        findings = window.workspace.views[Findings.name]
        assert isinstance(findings, Findings)
        findings.offer({HeartRateFit: (self.compare, self.plan), Programme: (self.print,)})
        for wanted in (window.form.recording_wanted, window.documents.recording_chosen):
            wanted.connect(self._look_at)

    @cached_property
    def intake(self) -> "Intake":
        from gui.running.intake import Intake

        intake = Intake(self._window, self._window.appearance)
        intake.failed.connect(self._window.complain)
        intake.chosen.connect(self._fit)
        return intake

    @cached_property
    def arena(self) -> "Arena":
        from gui.running.arena import Arena

        arena = Arena(self._window, self._window.appearance.theme)
        self._window.appearance.changed.connect(arena.set_theme)
        return arena

    @property
    def fit(self) -> HeartRateFit | None:
        problem = self._window.form.settings.problem
        return problem if isinstance(problem, HeartRateFit) else None

    def follow(self, frame: Frame) -> None:
        problem = frame.snapshot.setup.problem
        self.plan.setEnabled(isinstance(problem, HeartRateFit))
        self.print.setEnabled(isinstance(problem, Programme))

    def _ask_file(self) -> None:
        caption = HeartRateFit.parameters()["file"].help
        if path := QFileDialog.getOpenFileName(self._window, caption, last_folder())[0]:
            self._look_at(path)

    def _look_at(self, path: str | None) -> None:
        if path:
            self.intake.read(path)
        elif self.fit:
            self.intake.look_at(self.fit)

    def _fit(self, problem: HeartRateFit) -> None:
        names = ["start", "end"]
        if not self.fit or self.fit.readings != problem.readings:
            names += ["readings", "model", "test", *["kind"] * (not self.fit)]
        self._take({name: getattr(problem, name) for name in names}, "Space fits it.")

    def _compare(self) -> None:
        self._window.commit_typing()
        self.arena.open_on(self.fit, self._window.form.settings.seed)

    def _plan(self) -> None:
        head = self._window.settled_frame().head
        fit = head.setup.problem
        if not isinstance(fit, HeartRateFit):  # another problem has just been opened
            return
        doubts = ["The fit has not been run yet."] * (not head.number) + fit.cautions(head.solution)
        if runner := _ask_runner(self._window, self._runner, [*fit.scores(head.solution), *doubts]):
            self._runner = runner
            self._take(Programme.after(fit, head.solution) | runner, "Space evolves the plan.")

    def _take(self, values: dict[str, Any], news: str) -> None:
        window = self._window
        window.time_bar.tabs.setCurrentIndex(0)
        try:
            window.form.take({f"problem.{name}": value for name, value in values.items()})
        except SettingError as error:
            window.complain(f"The {error.key.rpartition('.')[2]} {error.reason}")
        else:
            window.status.say(f"{news} {window.status.news}")


def _ask_runner(parent: "Window", last: dict[str, int], remarks: list[str]) -> dict[str, int]:
    dialog, boxes = QDialog(parent), {}
    dialog.setWindowTitle("Plan a programme")
    form = QFormLayout(dialog)
    form.addRow(plain_label(" ".join(["It will use the best fit so far.", *remarks]), wraps=True))
    for name in ("age", "rest"):
        each = Programme.parameters()[name]
        boxes[name] = box = QSpinBox(minimum=int(each.low or 0), maximum=int(each.high or 0))
        box.setValue(int(last.get(name, each.default)))
        form.addRow(f"Your {each.label.lower()} ({each.unit})", box)
    form.addRow(ok_and_cancel(dialog, "Plan"))
    dialog.resize(420, form.totalHeightForWidth(420))
    given = {name: box.value() for name, box in boxes.items()} if dialog.exec() else {}
    dialog.deleteLater()
    return given
