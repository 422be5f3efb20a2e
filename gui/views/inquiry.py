"""An analysis that takes a while, made in the background for the view that shows it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, QTimer

from engine.progress import Progress, silently
from gui.frame import Frame
from gui.task import Task
from gui.widgets import plain_label

if TYPE_CHECKING:
    from gui.views.base import View


class _Answer(NamedTuple):
    run: int
    question: object
    findings: Any


class Inquiry(QObject):
    """`question` says what the findings depend on. `study` may build on earlier findings."""

    def __init__(
        self,
        view: "View",
        question: Callable[[Frame], object],
        study: Callable[[Frame, Any, Any, Progress], Any],
        doing: str = "Reading the past…",
    ) -> None:
        super().__init__(view)
        self._view, self._question, self._study = view, question, study
        self.doing = doing
        self._task: Task | None = None
        self._asked: tuple[int, object] = (0, None)
        self._label = plain_label(name="note")
        self._ticker = QTimer(self, interval=300)
        self._ticker.timeout.connect(self._show_progress)
        view.control_row.addWidget(self._label)

    def findings(self) -> Any:
        """The latest for the view's run, or None. If they lag, newer ones are then on their way."""
        frame = self._view.frame
        if self._view.printing:
            self.settle(frame)
        elif self._task:
            # A run that is playing would overtake every answer, so there an old one will do.
            run, question = self._asked
            if run != frame.run or (not frame.playing and question != self._question(frame)):
                self._task.requestInterruption()
        elif not self.is_settled(frame):
            self._asked = (frame.run, self._question(frame))
            self._task = Task(self, self._work(frame))
            self._task.succeeded.connect(self._keep)
            self._task.finished.connect(self._on_finished)
            self._task.start()
            self._ticker.start()
        return self._earlier(frame)

    def give_up(self) -> None:
        if self._task:
            self._task.requestInterruption()

    def is_settled(self, frame: Frame) -> bool:
        answer = self._view.choices.get("answer")
        return answer is not None and answer[:2] == (frame.run, self._question(frame))

    def settle(self, frame: Frame, progress: Progress = silently) -> None:
        """Find the answer here and now."""
        if not self.is_settled(frame):
            self._keep(self._work(frame)(progress))

    def _earlier(self, frame: Frame) -> Any:
        answer = self._view.choices.get("answer")
        return answer.findings if answer and answer.run == frame.run else None

    def _work(self, frame: Frame) -> Callable[[Progress], _Answer]:
        question = self._question(frame)
        study = partial(self._study, frame, question, self._earlier(frame))
        return lambda progress: _Answer(frame.run, question, study(progress))

    def _keep(self, answer: _Answer) -> None:
        self._view.choices["answer"] = answer
        self._asked = (0, None)

    def _on_finished(self) -> None:
        assert self._task
        has_failed = self._asked[0] and not self._task.was_cancelled
        self._task = None
        self._ticker.stop()
        self._label.clear()
        if self._view.isVisible() and self._view.ready and not has_failed:
            self._view.refresh()

    def _show_progress(self) -> None:
        if self._task and not self._view.isVisible():
            self._task.requestInterruption()
        elif self._task:
            self._label.setText(f"{self.doing} {self._task.done:.0%}")
