"""The main window. It joins the form, the controls and the views to the engine's thread."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QByteArray, QEventLoop, QPoint, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QMessageBox, QSplitter

from engine.analysis.origins import follow
from engine.experiments.results import Results
from engine.files.sources import Document, is_recording, open_source
from engine.problems.child import busy_seconds
from engine.session import Session
from engine.settings import Settings
from engine.timeline import Timeline
from engine.wording import shorten
from gui.appearance import Appearance
from gui.controls import Controls
from gui.documents import Documents
from gui.experiment.tab import ExperimentTab
from gui.export.run_exporter import RunExporter
from gui.frame import Frame
from gui.menu_bar import fill_menu_bar
from gui.menus import EarlierRunsMenu
from gui.panels.by_hand import ByHandDialog
from gui.panels.editors import Field
from gui.panels.form import Form
from gui.panels.trust import may_run
from gui.presenter import Presenter
from gui.recovery import Recovery
from gui.running.lab import RunningLab
from gui.status import Status, consequence
from gui.task import end_all
from gui.teaching.menu import Teaching
from gui.theme import Theme
from gui.time_bar import BranchMenu, TimeBar
from gui.views.base import Figure, View
from gui.widgets import stacked
from gui.worker import Engine, Worker
from gui.workspace import LAYOUTS, Workspace


class Window(QMainWindow):
    def __init__(self, document: Document, source: str) -> None:
        super().__init__()
        start = open_source("sine-peaks") if isinstance(document, Results) else document
        self.frame: Frame | None = None
        self._sought: tuple[int, int | None] | None = None  # a generation, and whom to select in it
        self._tentative: Settings | None = None  # what a slider is being dragged past
        self._draft: dict[str, str] = {}  # typed by hand, and not yet used
        self.engine = Engine(self, start)
        self.appearance = Appearance(self)
        self.form = Form(_opening(start))
        self.workspace = Workspace(self.appearance.theme)
        self.status = Status()
        self.exporter = RunExporter(self, [*self.workspace.views.values()], self.settled_frame)
        self.documents = Documents(self)
        self.earlier_runs = EarlierRunsMenu(self)
        self.branches = BranchMenu(self, self.engine)
        self.time_bar = TimeBar(self.branches)
        view_menu = QMenu("&View", self)
        self.teaching = Teaching(self)
        self.controls = Controls(
            self.documents.examples, self.teaching.lessons, view_menu, self.exporter.menu
        )
        self.presenter = Presenter(self, self.form, self.controls.speed)
        self.experiments = ExperimentTab(self)
        self.presenter.furniture = (self.menuBar(), self.controls, self.experiments.side)
        self.running_lab = RunningLab(self)
        self.recovery = Recovery(lambda: self.exporter.covered(self.frame) if self.frame else None)
        fill_menu_bar(self, view_menu)
        self._lay_out()
        self._connect_running()
        self._connect_views()
        self._connect_files()
        if isinstance(document, Results):
            self.open(document)
        self.documents.announce(source)

    # Building

    def _lay_out(self) -> None:
        self.addToolBar(self.controls)
        self.splitter = splitter = QSplitter(childrenCollapsible=False)
        pages = self.experiments.pages
        splitter.addWidget(self.experiments.side)
        splitter.addWidget(main := stacked(self.time_bar, pages, stretching=pages))
        main.setMinimumWidth(500)  # better squeezed than pushed off the screen
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([self.form.minimumWidth(), 10_000])
        center = stacked(self.recovery, splitter, self.presenter, self.status, stretching=splitter)
        center.setContentsMargins(0, 2, 6, 0)
        self.setCentralWidget(center)
        self.setAcceptDrops(True)
        room = self.screen().availableSize()
        self.resize(room.boundedTo((room * 0.85).expandedTo(QSize(1280, 720))))
        if room.height() < 800:  # a projector: with its frame, the window would not fit
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self.workspace.setFocus()

    def _connect_running(self) -> None:
        send, controls = self.engine.send, self.controls
        self.engine.frame_ready.connect(self._on_frame)
        self.engine.delayed.connect(self.status.show_delay)
        self.engine.kept_waiting.connect(self.status.show_wait)
        self.engine.refused.connect(self.complain)
        self.form.changed.connect(self._on_edited)
        self.form.hovered.connect(self._on_hovered)
        self.form.refused.connect(self.status.say)
        self.form.by_hand_wanted.connect(self.give_by_hand)
        controls.run.triggered.connect(self._play_or_pause)
        controls.step.triggered.connect(partial(self._step, 1))
        controls.back.triggered.connect(partial(self._step, -1))
        controls.reset.triggered.connect(self._reset)
        controls.pace_chosen.connect(lambda pace: send(lambda worker: worker.set_pace(pace)))
        controls.pace_chosen.emit(controls.pace)
        controls.seed_chosen.connect(self._on_seed_chosen)
        controls.seed.abandoned.connect(partial(self._on_seed_chosen, None, abandoned=True))
        self.earlier_runs.chosen.connect(self._recall)
        self.branches.deleted.connect(self.status.say_deleted)

    def _connect_views(self) -> None:
        workspace, bar = self.workspace, self.time_bar
        self.appearance.changed.connect(self._set_theme)
        self._set_theme(self.appearance.theme)
        self.presenter.zoomed.connect(self.appearance.set_zoom)
        bar.tabs.currentChanged.connect(self._on_tab_chosen)
        bar.scrubber.sought.connect(self.seek)
        workspace.picked.connect(self.select)
        workspace.sought.connect(self.seek)
        workspace.menu_wanted.connect(self._on_menu_wanted)
        workspace.stepper.generation_wanted.connect(self._move)
        workspace.docks["step"].visibilityChanged.connect(self._on_stepper_toggled)
        workspace.edits_wanted.connect(self.form.try_edits)
        workspace.lab.highlighted.connect(self._show_again)
        workspace.docks["schemata"].toggleViewAction().toggled.connect(self._show_again)

    def _connect_files(self) -> None:
        for each in (self.documents, self.exporter):
            each.said.connect(self.status.say)
            each.failed.connect(self.complain)
        self.documents.opened.connect(self.open)
        self.exporter.saved.connect(self.documents.recent_files.remember)
        self.recovery.wanted.connect(self.documents.recover)
        self.documents.recovered.connect(self.recovery.on_recovered)

    def _set_theme(self, theme: Theme) -> None:
        self.branches.theme = theme
        for each in (self.controls, self.workspace, self.status, self.experiments):
            each.set_theme(theme)

    # From the engine

    def _on_frame(self, frame: Frame) -> None:
        before, snapshot = self.frame, frame.snapshot
        is_current = frame.commands == self.engine.commands
        self._show(replace(frame, selected=self._selection(frame, is_current)))
        self.controls.set_playing(frame.playing)
        self.status.show_frame(frame)
        self.time_bar.show_frame(frame, is_current)
        self.branches.show_timeline(frame.timeline)
        self.earlier_runs.show_runs(frame.earlier)
        if is_new := before is None or before.run != frame.run:
            self.setWindowTitle(f"{shorten(snapshot.setup.problem.title, 60)} – Evolectern")
        if is_current:  # or the form would fall back on old values
            self.workspace.stepper.stop_waiting()
            self.form.show_settings(snapshot.settings.in_force(snapshot.number))
            if is_new or not self.controls.seed.fields[0].property("wrong"):
                self.controls.show_seed(self.form.settings.seed)

    def _selection(self, frame: Frame, is_current: bool) -> int | None:
        """It lasts as long as the individual is known to."""
        before, number = self.frame, frame.snapshot.number
        if is_current and self._sought:
            (wanted, place), self._sought = self._sought, None
            if place is not None:
                return place if wanted == number and place < frame.snapshot.setup.size else None
        if not before or before.run != frame.run or before.selected is None:
            return None
        steps = number - before.snapshot.number
        if steps == 1:
            return follow(frame.snapshot.latest, before.selected)
        return None if steps else before.selected

    def _show(self, frame: Frame) -> None:
        is_open = (
            not self.workspace.docks["schemata"].isHidden() or self.workspace.tab == "schemata"
        )
        highlight = self.workspace.lab.highlight(frame) if is_open else None
        self.frame = replace(frame, highlight=highlight, tentative=self._tentative)
        self.running_lab.follow(self.frame)
        self.workspace.display(self.frame)

    def _show_again(self) -> None:
        if self.frame:
            self._show(self.frame)

    # From the user

    def open(self, document: Document) -> None:
        if isinstance(document, Results):
            self.experiments.open(document)
        else:
            self.show_run(document)
            self.experiments.on_opened(isinstance(document, Timeline))

    def show_run(self, start: Settings | Timeline) -> None:
        self.form.show_settings(_opening(start), afresh=True)
        self.workspace.stepper.rewind()
        self.engine.ask(partial(Session.open, start=start))

    def save(self) -> None:
        if self.experiments.is_shown:
            self.experiments.lab.save.trigger()
        else:
            self.exporter.save_run()

    def report(self) -> None:
        is_experiment = self.experiments.is_shown and self.experiments.lab.board.exhibit
        (self.experiments.lab.exporter if is_experiment else self.exporter).report()

    def select(self, place: int | None) -> None:
        if self.frame and (place or 0) < self.frame.snapshot.setup.size:  # a view may lag
            self._show(replace(self.frame, selected=place))
            if place is not None and self.workspace.tab == "run" and not self.workspace.enlarged:
                self.workspace.reveal("inspector")

    def seek(self, number: int, place: int | None = None) -> None:
        self.commit_typing()
        self._sought = (number, place)
        self.engine.ask(partial(Session.seek, number=number))

    def give_by_hand(self) -> None:
        snapshot = self.settled_frame().snapshot
        settings = self.form.settings.model_copy(update={"by_hand": snapshot.settings.by_hand})
        dialog = ByHandDialog(self, settings, snapshot, self._draft)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(lambda: self.form.take(dialog.edits))
        dialog.open()

    def complain(self, sentence: str) -> None:
        box = QMessageBox(QMessageBox.Icon.Warning, "Evolectern", sentence, parent=self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def _play_or_pause(self) -> None:
        playing = not self.controls.is_playing and busy_seconds() < 1
        if not playing:
            self.engine.interrupt()
        self._prepare(warning=playing)
        self.controls.set_playing(playing)
        self.engine.send(partial(Worker.play, playing=playing))

    def _step(self, direction: int) -> None:
        self._prepare()
        if self.workspace.stepper.isVisible() and not self.controls.is_playing:
            self.workspace.stepper.move_by(direction)
        else:
            self._move(direction)

    def _move(self, direction: int) -> None:
        if direction > 0:
            self.engine.send(Worker.step)
        else:
            self.engine.ask(lambda session: session.seek(session.number - 1))

    def _reset(self) -> None:
        self._prepare()
        self.workspace.stepper.rewind()
        self.engine.ask(Session.restart)

    def _prepare(self, warning: bool = True) -> None:
        self.commit_typing()
        kept = warning and self.form.has_errors
        self.status.say("The setting marked in red is not in use." if kept else "")

    def commit_typing(self) -> None:
        """Buttons and menus take no focus, so a field would not otherwise know that it is done."""
        if isinstance(field := QApplication.focusWidget(), Field):
            field.commit()
            if not field.property("wrong"):
                self.workspace.setFocus()  # or the next key would be typed into it

    def _on_edited(self, edits: Mapping[str, Any]) -> None:
        if self.frame and not may_run(self, self.form.settings):
            self.form.show_settings(_opening(self.frame.timeline))
            return
        if any(key.startswith("problem") for key in edits):
            self.engine.interrupt()
        if self.frame:
            self.status.say(consequence(self.frame, self.form.settings, edits))
        self.engine.send(partial(Worker.edit, edits=edits))

    def _on_seed_chosen(self, seed: object, abandoned: bool = False) -> None:
        self.status.say("")
        if abandoned or self.form.try_edit("seed", seed):
            self.controls.show_seed(self.form.settings.seed)
        else:
            self.controls.seed.mark(True)

    def _on_hovered(self, settings: Settings | None) -> None:
        self._tentative = settings
        if settings:
            self._show_again()
        else:  # a frame that comes after the edit, if there is one
            QTimer.singleShot(0, self, lambda: self.engine.send(lambda worker: None))

    def _on_tab_chosen(self, index: int) -> None:
        self.commit_typing()
        if index < len(LAYOUTS):
            self.workspace.switch(list(LAYOUTS)[index])
        self.experiments.set_shown(index >= len(LAYOUTS))

    def _recall(self, timeline: Timeline) -> None:
        self.form.show_settings(_opening(timeline), afresh=True)
        self.engine.ask(partial(Session.recall, timeline=timeline))
        self.status.say("")
        self.experiments.on_opened(is_run=True)

    def _on_stepper_toggled(self, visible: bool) -> None:
        self.engine.send(partial(Worker.set_previews, previews=visible))

    def settled_frame(self) -> Frame:
        """The frame on screen, once it shows whatever was being typed."""
        self.commit_typing()
        while not self.frame or self.frame.commands < self.engine.commands:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        return self.frame

    def _on_menu_wanted(self, view: View, place: QPoint) -> None:
        if isinstance(view, Figure):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self.exporter.offer(menu, view)
            menu.popup(place)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()[:1]):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = event.mimeData().urls()[0].toLocalFile()
        is_document = path.lower().endswith((".evo", ".toml", ".html")) or is_recording(path)
        if "problem.file" in self.form.rows and not is_document:
            self.form.edit("problem.file", path)
        else:
            self.documents.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self.exporter.may_close() and self.experiments.may_close()):
            event.ignore()
            return
        self.presenter.action.setChecked(False)
        QSettings().setValue("geometry", self.saveGeometry())
        self.workspace.save()
        self.engine.close()
        end_all(self)
        self.recovery.finish()
        self.experiments.finish()


def _opening(start: Settings | Timeline) -> Settings:
    """What the form shows of a run that has just been opened."""
    if isinstance(start, Settings):
        return start.in_force(0)
    return start.head.settings.in_force(start.head.number)
