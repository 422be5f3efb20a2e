"""The part of an Export menu that saves and copies figures."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Generic

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QWidget

from engine.progress import CancelledError
from gui.export.figures import FORMATS, Page
from gui.export.saver import Saver, last_folder
from gui.views.base import Figure, S, View


class Exporter(Saver, Generic[S]):
    """Each export is of the frame that was on screen when it was asked for."""

    def __init__(
        self,
        window: QWidget,
        figures: list[Figure[S]],
        frame: Callable[[], S],
        together: list[Figure[S]],
    ) -> None:
        """The figures that go `together` are what All plots saves."""
        super().__init__(window)
        self._together, self._frame = together, frame
        self.menu = QMenu("&Export", window)
        self.menus = {figure: self.menu.addMenu(figure.title) for figure in figures}
        for figure, menu in self.menus.items():
            self.offer(menu, figure)
        every = self.menu.addMenu("&All plots")
        for format in FORMATS:
            every.addAction(f"As {format.upper()}…", partial(self.save_all, format))
        self.menu.addSeparator()

    def offer(self, menu: QMenu, figure: Figure[S]) -> None:
        for format in FORMATS:
            menu.addAction(f"Save as {format.upper()}…", partial(self.save, figure, format))
        menu.addAction("Copy", partial(self.copy, figure))

    def save(self, figure: Figure[S], format: str) -> None:
        frame = self._frame()
        if self._can_show(figure, frame) and (
            path := self._ask_file(f"{figure.name}.{format}", FORMATS)
        ):
            # A name such as plot.pdf means what it says, whichever format was picked.
            typed = path.suffix[1:].lower()
            with self._saving(path.name):
                self._page(figure, frame).save(path, typed if typed in FORMATS else format)

    def save_all(self, format: str) -> None:
        frame = self._frame()
        folder = QFileDialog.getExistingDirectory(self._window, "Save all plots in", last_folder())
        figures = (figure for figure in self._together if figure.suits(frame))
        paths = {figure: Path(folder, f"{figure.name}.{format}") for figure in figures}
        if folder and self._may_replace(paths.values()):
            QSettings().setValue("folder", folder)
            with self._saving(f"{len(paths)} plots in {Path(folder).name}"):
                for figure, path in paths.items():
                    self._page(figure, frame).save(path, format)

    def copy(self, figure: Figure[S]) -> None:
        if not self._can_show(figure, self._frame()):
            return
        with suppress(CancelledError):
            QApplication.clipboard().setImage(self._page(figure, self._frame()).image())
            self.said.emit(f"Copied {figure.title}.")

    def _can_show(self, figure: Figure[S], frame: S) -> bool:
        if not (applies := figure.suits(frame)):
            self.failed.emit(f"There is nothing in {figure.title} to export. {figure.needs}")
        return applies

    def _settle(self, figure: View[S], frame: S) -> None:
        """Finish whatever the figure is still working out."""

    def _page(self, figure: View[S], frame: S) -> Page[S]:
        self._settle(figure, frame)
        return Page(type(figure), figure.choices, frame)
