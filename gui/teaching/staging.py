"""Arranging the window for a lesson's step, and putting it back afterward."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QWidget

from engine.analysis.walkthrough import Phase, Step
from engine.errors import InputError, suggest
from engine.experiments.results import Results
from engine.lessons.script import Scene
from gui.experiment.plots.catalogue import CHARTS
from gui.views.base import View
from gui.views.catalogue import VIEWS
from gui.workspace import LAYOUTS

if TYPE_CHECKING:
    from gui.window import Window

_ROOMY = 1150  # pixels, for the panel and two columns of views
_TABS = {"step": "step", "lineage": "lineage", "founders": "lineage", "schemata": "schemata"}


class Spotlight(QFrame):
    """A border round the view that is being talked about."""

    def __init__(self, target: QWidget) -> None:
        super().__init__(target)
        self.setObjectName("spotlight")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setGeometry(target.rect())
        target.installEventFilter(self)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        return False


def check_view(scene: Scene, number: int) -> None:
    names = [kind.name for kind in (CHARTS if isinstance(scene.subject, Results) else VIEWS)]
    if (view := scene.step.view) and view not in names:
        raise InputError(f'In step {number}, view: "{view}" is not known; {suggest(view, names)}')


def phase_of(scene: Scene) -> Phase | None:
    return Phase.__members__.get(scene.step.stage.upper())


class Stagehand:
    """Sets the window up for a scene, and remembers how to put it back."""

    def __init__(self, window: "Window") -> None:
        self._window = window
        self._undoing: list[Callable[[], object]] = []
        self._framed: str | None = None
        self._enlarged: str | None = None

    def clear(self) -> None:
        self._framed = None
        self.make_room()
        while self._undoing:
            self._undoing.pop()()

    def choose_tab(self, scene: Scene) -> None:
        tab = "step" if phase_of(scene) is not None else _TABS.get(scene.step.view, "run")
        self._window.time_bar.tabs.setCurrentIndex([*LAYOUTS].index(tab))

    def set_run(self, scene: Scene) -> None:
        """Once its run is on screen."""
        workspace, name = self._window.workspace, scene.step.view
        if scene.step.schemata:
            length = self._window.settled_frame().snapshot.setup.genome.length
            self._undoing.append(partial(workspace.lab.track, workspace.lab.choices["schemata"], 0))
            workspace.lab.track(scene.schemata(length), 0)
        if (phase := phase_of(scene)) is not None:
            # A prediction is made before the stage's first step gives it away.
            walk = workspace.stepper.walk
            before = walk and scene.step.reveal and walk.preceding(Step(phase))
            workspace.stepper.choose("step", before or Step(phase))
        if name:
            dock = workspace.docks[name]
            if dock.isHidden():
                self._undoing.append(dock.hide)
            elif workspace.views[name].beside == "convergence":
                self._undoing.append(workspace.docks["convergence"].raise_)
            workspace.reveal(name)
            self._light(dock, workspace.views[name], scene)
            self._framed = name
            self.make_room()

    def make_room(self) -> None:
        """In presenter mode on a small screen, the framed view stands alone."""
        window = self._window
        is_tight = window.screen().size().width() < _ROOMY * window.appearance.theme.zoom
        wanted = self._framed if is_tight and window.presenter.action.isChecked() else None
        if wanted != self._enlarged:
            self._enlarged = wanted
            window.workspace.enlarge(wanted)

    def set_chart(self, scene: Scene) -> None:
        """Once its experiment has results."""
        board = self._window.experiments.lab.board
        if chart := board.charts.get(scene.step.view):
            board.chart_tabs.setCurrentIndex([*board.charts].index(chart.name))
            self._light(chart, chart, scene)

    def _light(self, holder: QWidget, view: View[Any], scene: Scene) -> None:
        light = Spotlight(holder)
        self._undoing += [light.deleteLater, light.hide]
        wanted = {label.casefold() for label in scene.step.tick}
        for label in wanted - {switch.text().casefold() for switch in view.switches}:
            self._window.complain(f'{view.title} has no switch "{label}" for the lesson to tick.')
        for switch in view.switches:
            if switch.text().casefold() in wanted and not switch.isChecked():
                switch.setChecked(True)
                self._undoing.append(partial(switch.setChecked, False))
