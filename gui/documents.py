"""Opening examples, settings, saved runs and experiments."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from engine.errors import InputError, SettingError
from engine.files.examples import examples
from engine.files.sources import Document, is_recording, is_saved, open_document
from gui.export.saver import last_folder
from gui.menus import ExamplesMenu, RecentFilesMenu
from gui.panels.trust import ask_trust, may_run
from gui.task import Task

_KINDS = (
    "Runs, reports and settings (*.evo *.toml *.html);;Recordings (*.fit *.tcx *.gpx *.gz *.zip);;"
    "All files (*)"
)


class Documents(QObject):
    opened = Signal(object)  # a document
    recording_chosen = Signal(str)  # which is looked at before it is used
    recovered = Signal(str)
    said = Signal(str)
    failed = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.examples = ExamplesMenu(window)
        self.recent_files = RecentFilesMenu(window)
        for menu in (self.examples, self.recent_files):
            menu.chosen.connect(self.open)

    def ask(self) -> None:
        if path := QFileDialog.getOpenFileName(self._window, "Open", last_folder(), _KINDS)[0]:
            self.open(path)

    def open(self, source: str) -> None:
        if is_recording(source):
            self.recording_chosen.emit(source)
        else:
            self._load(source, partial(self.announce, source))

    def recover(self, source: str) -> None:
        """Open one of our own copies, which has no place among the recent files."""
        self._load(source, partial(self.recovered.emit, source))
        self.said.emit("")

    def _load(self, source: str, then: Callable[[], None]) -> None:
        arrived = partial(self._arrive, then)
        if is_saved(source):
            task = Task(self, partial(open_document, source, None))
            task.succeeded.connect(arrived)
            task.failed.connect(self.failed)
            task.distrusted.connect(partial(self._ask_first, source, then))
            task.start_in_view(self._window, "Opening the file…")
            return
        try:
            arrived(open_document(source))
        except SettingError as error:
            self.failed.emit(f"In {Path(source).name}, {error}")
        except InputError as error:
            self.failed.emit(str(error))

    def announce(self, source: str) -> None:
        example = None if Path(source).is_file() else examples().get(source.lower())
        if not example:
            self.recent_files.remember(Path(source))
        self.said.emit(example.description if example else f"Opened {Path(source).name}.")

    def _ask_first(self, source: str, then: Callable[[], None], name: str, code: str) -> None:
        if ask_trust(self._window, name, code):
            self._load(source, then)

    def _arrive(self, then: Callable[[], None], start: Document) -> None:
        if may_run(self._window, start):
            self.opened.emit(start)
            then()
