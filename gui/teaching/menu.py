"""The Teach menu. What it leads to is loaded only when it is wanted."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QMenu

from engine.errors import InputError
from engine.settings import Settings
from gui.export.saver import last_folder
from gui.menus import ListMenu
from gui.workspace import LAYOUTS

if TYPE_CHECKING:
    from gui.marking import MarkingDialog
    from gui.teaching.guide import Guide
    from gui.window import Window
    from gui.worksheets.maker import WorksheetDialog
    from gui.worksheets.practice import PracticeDialog


class Teaching(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.lessons = lessons = ListMenu("&Lessons", window)
        lessons.aboutToShow.connect(self._list)
        lessons.chosen.connect(self._choose)
        self.menu = menu = QMenu("&Teach", window)
        menu.addMenu(lessons)
        menu.addSeparator()
        menu.addAction("&Worksheets…", lambda: self.worksheets.show())
        menu.addAction("&Practise a generation…", lambda: self.practice.show())
        self.mark = menu.addAction("&Mark hand-ins…", lambda: self.marking.show())

    @cached_property
    def guide(self) -> "Guide":
        from gui.teaching.guide import Guide

        return Guide(self._window)

    @cached_property
    def worksheets(self) -> "WorksheetDialog":
        from gui.worksheets.maker import WorksheetDialog

        dialog = WorksheetDialog(self._window)
        dialog.said.connect(self._window.status.say)
        dialog.failed.connect(self._window.complain)
        return dialog

    @cached_property
    def practice(self) -> "PracticeDialog":
        from gui.worksheets.practice import PracticeDialog

        dialog = PracticeDialog(self._window)
        dialog.watch.connect(self._step_through)
        return dialog

    @cached_property
    def marking(self) -> "MarkingDialog":
        from gui.marking import MarkingDialog

        dialog = MarkingDialog(self._window)
        dialog.opened.connect(self._window.documents.recover)
        dialog.opened.connect(self._window.activateWindow)
        return dialog

    def teach(self, source: str) -> None:
        from engine.lessons.script import open_lesson

        try:
            self.guide.begin(open_lesson(source))
        except InputError as error:
            self._window.complain(str(error))

    def _list(self) -> None:
        from engine.lessons.script import built_in

        lessons = enumerate(built_in().items(), 1)
        entries: list[tuple[object, str, str]] = [
            (name, f"{number}. {each.title}", each.about) for number, (name, each) in lessons
        ]
        self.lessons.fill([*entries, ("", "Open your own…", "See Lessons in the manual")])

    def _choose(self, name: str) -> None:
        kinds = "Lessons (*.toml);;All files (*)"
        if (
            source := name
            or QFileDialog.getOpenFileName(self._window, "Open", last_folder(), kinds)[0]
        ):
            self.teach(source)

    def _step_through(self, settings: Settings) -> None:
        self._window.open(settings)
        self._window.time_bar.tabs.setCurrentIndex([*LAYOUTS].index("step"))
        self._window.activateWindow()
