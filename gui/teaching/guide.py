"""Leads the window through a lesson: set up, ask, run, reveal."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer

from engine.experiments.report import Report
from engine.experiments.results import Results
from engine.lessons.quoting import Piece
from engine.lessons.script import Scene, Script
from engine.lessons.telling import Ending, Opening, ending, opening
from engine.progress import Progress
from engine.snapshot import Snapshot
from engine.timeline import Timeline
from gui.controls import PACES
from gui.panels.trust import may_run
from gui.task import Task
from gui.teaching.panel import LessonPanel
from gui.teaching.staging import Stagehand, check_view, phase_of
from gui.worker import Worker

if TYPE_CHECKING:
    from gui.window import Window

_SECONDS = 6  # that a step's run is to take, if the speed allows
_STEP_MILLISECONDS = 1300  # for each step of a stage
_OTHERWISE = (
    "This run went otherwise than the lesson expects, so the words may not fit its figures. "
    "Choose the step again to have the lesson's own run."
)


class State(Enum):
    WORKING = auto()
    ASKING = auto()
    DONE = auto()


class Guide(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._stagehand = window, Stagehand(window)
        self.panel = panel = LessonPanel(window.appearance.theme)
        self.script: Script | None = None
        self.index, self.state = 0, State.DONE  # the questions come after the scenes
        self.parts: list[tuple[str, list[Piece]]] = []
        self._task: Task | None = None
        self._speed = 0  # the user's own
        self._watch, self._walk = (
            QTimer(self, interval=100),
            QTimer(self, interval=_STEP_MILLISECONDS),
        )
        self._watch.timeout.connect(self._look)
        self._walk.timeout.connect(partial(window.workspace.stepper.move_by, 1))
        panel.forward.triggered.connect(self._go_on)
        panel.back.triggered.connect(lambda: self.go_to(self.index - 1))
        panel.steps.activated.connect(self.go_to)
        panel.close_button.clicked.connect(self.leave)
        window.presenter.zoomed.connect(self._arrange)
        window.appearance.changed.connect(panel.set_theme)
        panel.hide()
        window.splitter.insertWidget(0, panel)
        panel.addActions([panel.back, panel.forward])

    def begin(self, script: Script) -> None:
        for number, scene in enumerate(script.scenes, 1):
            check_view(scene, number)
        if not all(may_run(self._window, scene.subject) for scene in script.scenes):
            return
        if not self.script:
            self._speed = self._window.controls.speed.value()
        self.script, panel = script, self.panel
        titles = [scene.step.title for scene in script.scenes]
        titles += ["Question"] * len(script.lesson.questions)
        panel.title.setText(script.lesson.title)
        panel.steps.clear()
        panel.steps.addItems([f"{n} of {len(titles)}:  {x}" for n, x in enumerate(titles, 1)])
        self._arrange()
        self.go_to(0)

    def leave(self) -> None:
        self._put_down()
        self.script = None
        self._window.controls.speed.setValue(self._speed)
        self._arrange()

    @property
    def scene(self) -> Scene | None:
        scenes = self.script.scenes if self.script else []
        return scenes[self.index] if self.index < len(scenes) else None

    def go_to(self, index: int) -> None:
        if not self.script:
            return
        self._put_down()
        self.index = index
        self.panel.steps.setCurrentIndex(index)
        self._window.workspace.setFocus()
        if scene := self.scene:
            self.parts = []
            self._work(partial(_open, scene), self._on_opened)
        else:
            question = self.script.lesson.questions[index - len(self.script.scenes)]
            self.parts = [("Question", [Piece(question.ask, False)])]
            self._become(State.ASKING)

    # The course of a step

    def _on_opened(self, outcome: tuple[Snapshot | Report, Opening]) -> None:
        (subject, (said, asked)), window, scene = outcome, self._window, self.scene
        assert scene
        if isinstance(subject, Report):
            window.open(subject.results)
        else:
            self._stagehand.choose_tab(scene)
            if not self._is_on_screen(subject):
                window.open(Timeline.of(subject))
            window.engine.ask(lambda session: None)  # which pauses
            window.engine.send(partial(Worker.pause_at, number=max(scene.end, scene.start + 1)))
            window.settled_frame()
            self._stagehand.set_run(scene)
            wanted = min(scene.end, 1000) - scene.start
            paces = [place for place, pace in enumerate(PACES) if pace * _SECONDS >= wanted]
            window.controls.speed.setValue(max(1, paces[0]) if wanted else self._speed)
        window.status.say("")
        has_results = isinstance(subject, Report) and subject.results.is_complete
        self.parts = [("", said), ("Predict", asked)]
        self._become(State.ASKING if scene.step.reveal or has_results else State.DONE)

    def _is_on_screen(self, snapshot: Snapshot) -> bool:
        shown = self._window.settled_frame()
        is_there = shown.head.number == shown.snapshot.number == snapshot.number
        return is_there and shown.head.settings == snapshot.settings

    def _go_on(self) -> None:
        assert self.script
        window, scene = self._window, self.scene
        if self.state == State.DONE:
            is_last = self.index + 1 == self.panel.steps.count()
            return self.leave() if is_last else self.go_to(self.index + 1)
        if not scene:
            question = self.script.lesson.questions[self.index - len(self.script.scenes)]
            self.parts.append(("Answer", [Piece(question.answer, False)]))
            return self._become(State.DONE)
        if isinstance(scene.subject, Results):
            window.time_bar.tabs.setCurrentIndex(window.time_bar.tabs.count() - 1)
            window.experiments.lab.toggle()
        elif (phase := phase_of(scene)) is not None:
            stepper = window.workspace.stepper
            self._stagehand.choose_tab(scene)
            if self._walk.isActive() and stepper.walk:  # a second press hurries it
                stepper.choose("step", stepper.walk.last(phase))
            else:
                stepper.move_by(1)
                self._walk.start()
        elif window.controls.is_playing:
            window.controls.speed.setValue(len(PACES) - 1)
        else:
            self._stagehand.choose_tab(scene)
            window.controls.run.trigger()
        return None

    def _look(self) -> None:
        """However it got there, by our button or by the window's own keys."""
        if not (scene := self.scene):
            return
        is_running = self._window.controls.is_playing or self._walk.isActive()
        if isinstance(scene.subject, Results):
            conductor = self._window.experiments.lab.conductor
            self.panel.forward.setText("Cancel" if conductor.is_running else "Run")
        else:
            self.panel.forward.setText("Hurry" if is_running else "Run")
        if subject := self._outcome(scene):
            self._walk.stop()
            if isinstance(subject, Report):
                self._stagehand.set_chart(scene)
            self._work(lambda _: ending(scene, subject), self._on_ended)

    def _outcome(self, scene: Scene) -> Snapshot | Report | None:
        window = self._window
        if isinstance(scene.subject, Results):
            conductor = window.experiments.lab.conductor
            is_busy = conductor.is_running or conductor.judge.is_busy
            report = conductor.report
            return report if report and report.results.is_complete and not is_busy else None
        frame, stepper = window.frame, window.workspace.stepper
        if not frame or frame.playing or frame.commands < window.engine.commands:
            return None
        if (phase := phase_of(scene)) is not None:
            if frame.snapshot.number > scene.start:
                return frame.head.at(scene.start)
            is_over = stepper.walk is not None and stepper.step >= stepper.walk.last(phase)
        else:
            is_over = frame.snapshot.number >= scene.end or bool(frame.snapshot.stop_reason)
        return frame.snapshot if is_over else None

    def _on_ended(self, outcome: Ending) -> None:
        self.parts.append(("What happened", outcome.revealed))
        self.parts += [("Note", [Piece(_OTHERWISE, False)])] * bool(outcome.broken)
        self._become(State.DONE)

    # How it is done

    def _work(self, work: Callable[[Progress], object], then: Callable[[Any], None]) -> None:
        def deliver(act: Callable[[Any], None], outcome: object) -> None:
            if task is self._task:
                self._task = None
                act(outcome)

        self._task = task = Task(self, work)
        task.succeeded.connect(partial(deliver, then))
        task.failed.connect(partial(deliver, self._on_failed))
        task.finished.connect(partial(deliver, self._on_failed, "This step could not be made."))
        self._become(State.WORKING)
        task.start()

    def _on_failed(self, reason: str) -> None:
        self.parts.append(("Note", [Piece(reason, False)]))
        self._become(State.DONE)

    def _become(self, state: State) -> None:
        self.state, panel = state, self.panel
        is_last = self.index + 1 == panel.steps.count()
        if state == State.ASKING:
            panel.forward.setText("Run" if self.scene else "Answer")
        elif state == State.DONE:
            panel.forward.setText("Finish" if is_last else "Next")
        panel.forward.setEnabled(state != State.WORKING)
        panel.back.setEnabled(self.index > 0)
        panel.show_parts(self.parts)
        (self._watch.start if state == State.ASKING else self._watch.stop)()

    def _put_down(self) -> None:
        if self._task:
            self._task.requestInterruption()
        self._task = None
        for timer in (self._watch, self._walk):
            timer.stop()
        self._stagehand.clear()
        self._window.engine.send(partial(Worker.pause_at, number=None))

    def _arrange(self) -> None:
        """The settings move into the panel, since a projector has no room for both."""
        window, panel, side = self._window, self.panel, self._window.experiments.side
        is_presenting = window.presenter.action.isChecked()
        panel.settings.setChecked(False)
        panel.settings.setEnabled(not is_presenting)
        if self.script:
            panel.settings_page.addWidget(side)
        elif window.splitter.indexOf(side) < 0:
            window.splitter.insertWidget(1, side)
            window.splitter.setSizes([0, window.form.minimumWidth(), 10_000])
        side.setVisible(not is_presenting)
        panel.setVisible(self.script is not None)
        if self.script:
            window.splitter.setSizes([panel.width(), 10_000])
        self._stagehand.make_room()


def _open(scene: Scene, progress: Progress) -> tuple[Snapshot | Report, Opening]:
    subject = scene.before(progress)
    return subject, opening(scene, subject)
