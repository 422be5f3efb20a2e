"""The main window. It joins the form, the controls and the views to the engine's thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QEventLoop, QPoint, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QMainWindow,
    QMenu,
    QMessageBox,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from engine import __version__
from engine.analysis.origins import follow
from engine.errors import InputError, SettingError
from engine.files.examples import examples, read_source
from engine.settings import Settings, resolve
from engine.settings.editing import edited
from gui.appearance import Appearance
from gui.controls import Controls
from gui.export.exporter import Exporter, last_folder
from gui.frame import Frame
from gui.menus import ExamplesMenu, ListMenu, RecentFilesMenu
from gui.panels.editors import Field
from gui.panels.form import Form
from gui.status import Status
from gui.views.base import Figure, View
from gui.worker import Engine, Worker
from gui.workspace import Workspace

_KEYS = QKeySequence.StandardKey


class Window(QMainWindow):
    def __init__(self, settings: Settings, source: str) -> None:
        super().__init__()
        self.frame: Frame | None = None
        self.engine = Engine(self)
        self.engine.send(lambda worker: worker.start(settings))
        self.appearance = Appearance(self)
        self.form = Form(settings.in_force(0))
        self.workspace = Workspace(self.appearance.theme)
        self.status = Status()
        figures = [view for view in self.workspace.views.values() if isinstance(view, Figure)]
        self.exporter = Exporter(self, figures, self._frame_to_export)
        self.examples = ExamplesMenu(self)
        self.recent_files = RecentFilesMenu(self)
        self.earlier_runs = ListMenu("&Earlier runs", self)
        view_menu = self._view_menu()
        self.controls = Controls(self.examples, view_menu, self.exporter.menu)
        self._add_menus(view_menu)
        self._lay_out()
        self._connect()
        self._announce(source)

    # Building

    def _view_menu(self) -> QMenu:
        menu = QMenu("&View", self)
        for index, dock in enumerate(self.workspace.docks.values()):
            dock.toggleViewAction().setShortcut(QKeySequence(f"Ctrl+{index + 1}"))
            menu.addAction(dock.toggleViewAction())
        menu.addSeparator()
        menu.addAction("&Restore layout", QKeySequence("Ctrl+0"), self.workspace.arrange)
        menu.addAction("&Full screen", QKeySequence("F11"), self._toggle_full_screen)
        menu.addMenu(self.appearance.menu)
        return menu

    def _add_menus(self, view_menu: QMenu) -> None:
        bar, controls = self.menuBar(), self.controls
        file = bar.addMenu("&File")
        file.addAction("&Open settings…", _KEYS.Open, self._ask_for_file)
        for menu in (self.recent_files, self.examples, self.exporter.menu):
            file.addMenu(menu)
        file.addSeparator()
        file.addAction("&Quit", QKeySequence("Ctrl+Q"), self.close)
        run = bar.addMenu("&Run")
        run.addActions([controls.run, controls.step, controls.reset, controls.new_seed])
        run.addSeparator()
        run.addActions([controls.faster, controls.slower])
        run.addSeparator()
        self.undo = run.addAction("&Bring back the last run", _KEYS.Undo, self._recall_last)
        run.addMenu(self.earlier_runs)
        bar.addMenu(view_menu)
        bar.addMenu("&Help").addAction("&About Evolectern", self._about)

    def _lay_out(self) -> None:
        self.addToolBar(self.controls)
        self._splitter = QSplitter(childrenCollapsible=False)
        self._splitter.addWidget(self.form)
        self._splitter.addWidget(self.workspace)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes([self.form.minimumWidth(), 10_000])
        self.setCentralWidget(center := QWidget())
        column = QVBoxLayout(center)
        column.setContentsMargins(0, 2, 6, 0)
        column.setSpacing(0)
        column.addWidget(self._splitter)
        column.addWidget(self.status)
        self.setAcceptDrops(True)
        room = self.screen().availableSize()
        self.resize(room.boundedTo((room * 0.85).expandedTo(QSize(1280, 720))))
        if room.height() < 800:  # a projector: with its frame, the window would not fit
            self.setWindowState(Qt.WindowState.WindowMaximized)
        saved = QSettings()
        for key, restore in (
            ("geometry", self.restoreGeometry),
            ("docks", self.workspace.restoreState),
        ):
            if isinstance(state := saved.value(key), QByteArray):
                restore(state)
        self.workspace.setFocus()

    def _connect(self) -> None:
        send, controls = self.engine.send, self.controls
        self.engine.frame_ready.connect(self._on_frame)
        self.form.changed.connect(self._apply)
        controls.run.triggered.connect(partial(self._command, Worker.toggle))
        controls.step.triggered.connect(partial(self._command, Worker.step))
        controls.reset.triggered.connect(partial(self._command, Worker.restart))
        controls.pace_chosen.connect(lambda pace: send(lambda worker: worker.set_pace(pace)))
        controls.pace_chosen.emit(controls.pace)
        controls.seed_chosen.connect(self._on_seed_chosen)
        controls.seed.abandoned.connect(self._show_seed)
        self.appearance.changed.connect(controls.set_theme)
        self.appearance.changed.connect(self.workspace.set_theme)
        controls.set_theme(self.appearance.theme)
        self.workspace.picked.connect(self.select)
        self.workspace.menu_wanted.connect(self._on_menu_wanted)
        self.examples.chosen.connect(self.open)
        self.recent_files.chosen.connect(self.open)
        self.earlier_runs.chosen.connect(self._recall)
        self.exporter.said.connect(self.status.say)
        self.exporter.failed.connect(self.complain)
        self.exporter.settings_saved.connect(self.recent_files.remember)

    # From the engine

    def _on_frame(self, frame: Frame) -> None:
        before, snapshot = self.frame, frame.snapshot
        same_run = before is not None and before.run == frame.run
        if before and same_run and before.selected is not None:
            # The selection lasts as long as the individual is known to.
            steps = snapshot.number - before.snapshot.number
            if steps <= 1:
                place = follow(snapshot.latest, before.selected) if steps else before.selected
                frame = replace(frame, selected=place)
        self.frame = frame
        self.workspace.display(frame)
        self.controls.set_playing(frame.playing)
        self.status.show_run(snapshot, frame.playing)
        self.earlier_runs.fill([(run, title, title) for run, title in frame.earlier])
        self.undo.setEnabled(bool(frame.earlier))
        if frame.commands == self.engine.commands:  # or the form would fall back on old values
            self.form.show_settings(snapshot.settings.in_force(snapshot.number))
            if not same_run or not self.controls.seed.fields[0].property("wrong"):
                self._show_seed()

    # From the user

    def open(self, source: str) -> None:
        """Start a run from an example or a settings file."""
        try:
            settings = resolve(read_source(source))
        except SettingError as error:
            self.complain(f"In {Path(source).name}, {error}")
        except InputError as error:
            self.complain(str(error))
        else:
            self.form.show_settings(settings.in_force(0), afresh=True)
            self.engine.send(lambda worker: worker.start(settings))
            self._announce(source)

    def select(self, place: int | None) -> None:
        if self.frame:
            self.frame = replace(self.frame, selected=place)
            self.workspace.display(self.frame)
            if place is not None:
                self.workspace.reveal("inspector")

    def complain(self, sentence: str) -> None:
        box = QMessageBox(QMessageBox.Icon.Warning, "Evolectern", sentence, parent=self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def _command(self, command: Callable[[Worker], None]) -> None:
        self._commit_typing()
        self.engine.send(command)
        pausing = self.frame is not None and self.frame.playing
        kept = self.form.has_errors and not pausing
        self.status.say("The setting marked in red is not in use." if kept else "")

    def _commit_typing(self) -> None:
        """Buttons and menus take no focus, so a field would not otherwise know that it is done."""
        if isinstance(field := QApplication.focusWidget(), Field):
            field.commit()

    def _apply(self, settings: Settings) -> None:
        snapshot = self.frame and self.frame.snapshot
        if snapshot and snapshot.number and not settings.starts_like(snapshot.settings):
            keys = self.undo.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            self.status.say(f"This is a new run. {keys} brings back the last one.")
        self.engine.send(lambda worker: worker.apply(settings))

    def _on_seed_chosen(self, seed: object) -> None:
        try:
            settings = edited(self.form.settings, {"seed": seed})
        except SettingError as error:
            self.controls.seed.mark(True)
            self.status.say(f"The seed {error.reason}")
        else:
            self.form.show_settings(settings)
            self._show_seed()
            self._apply(settings)

    def _show_seed(self) -> None:
        self.controls.seed.mark(False)
        self.controls.seed.show_value(self.form.settings.seed)

    def _recall(self, run: int) -> None:
        self.form.show_settings(self.form.settings, afresh=True)
        self.engine.send(lambda worker: worker.recall(run))
        self.setWindowTitle("Evolectern")
        self.status.say("")

    def _recall_last(self) -> None:
        if self.frame and self.frame.earlier:
            self._recall(self.frame.earlier[0][0])

    def _announce(self, source: str) -> None:
        example = None if Path(source).is_file() else examples().get(source.lower())
        if not example:
            self.recent_files.remember(Path(source))
        self.setWindowTitle(f"{example.title if example else Path(source).name} – Evolectern")
        self.status.say(example.description if example else "")

    def _ask_for_file(self) -> None:
        kinds = "Evolectern settings (*.toml);;All files (*)"
        if path := QFileDialog.getOpenFileName(self, "Open settings", last_folder(), kinds)[0]:
            self.open(path)

    def _frame_to_export(self) -> Frame:
        """The frame on screen, once it shows whatever was being typed."""
        self._commit_typing()
        while not self.frame or self.frame.commands < self.engine.commands:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        return self.frame

    def _on_menu_wanted(self, view: View, place: QPoint) -> None:
        if isinstance(view, Figure):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self.exporter.offer(menu, view)
            menu.popup(place)

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _about(self) -> None:
        QMessageBox.about(
            self,
            "About Evolectern",
            f"<b>Evolectern {__version__}</b><p>A simulator of genetic algorithms, for classrooms."
            "<p>MIT licence. Made with Qt, pyqtgraph and numpy; set in Inter.",
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()[:1]):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(event.mimeData().urls()[0].toLocalFile())

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.exporter.finish():
            event.ignore()
            return
        saved = QSettings()
        saved.setValue("geometry", self.saveGeometry())
        saved.setValue("docks", self.workspace.saveState())
        self.engine.close()
