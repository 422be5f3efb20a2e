"""The Export menu: asking where, writing, and saying how it went."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Generic

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QMessageBox, QWidget

from engine.errors import InputError
from engine.progress import CancelledError, Progress
from gui.export.figures import FORMATS, Page
from gui.task import Task
from gui.views.base import Figure, S, View

_FILTERS = {
    "png": "PNG image, 300 dpi (*.png)",
    "svg": "SVG drawing (*.svg)",
    "pdf": "PDF document (*.pdf)",
    "gif": "Animated GIF (*.gif)",
    "html": "Web page (*.html)",
    "csv": "CSV table (*.csv)",
    "md": "Markdown (*.md)",
    "tex": "LaTeX (*.tex)",
    "txt": "Text (*.txt)",
    "py": "Python (*.py)",
    "toml": "Evolectern settings (*.toml)",
    "evo": "Evolectern run or experiment (*.evo)",
}


class Exporter(QObject, Generic[S]):
    """Each export is of the frame that was on screen when it was asked for."""

    said = Signal(str)
    failed = Signal(str)
    saved = Signal(object)  # the path of a file that can be opened again

    def __init__(
        self,
        window: QWidget,
        figures: list[Figure[S]],
        frame: Callable[[], S],
        together: list[Figure[S]],
    ) -> None:
        """The figures that go `together` are what All plots saves."""
        super().__init__(window)
        self._window, self._together, self._frame = window, together, frame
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
            path := self._ask_file(f"{figure.name}.{format}", is_plot=True)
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
        if folder and self._may_replace([path.name for path in paths.values() if path.exists()]):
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

    def may_close(self) -> bool:
        """If a file is being written, only if the user agrees to do without it."""
        is_writing = any(task.isRunning() for task in self.findChildren(Task))
        return not is_writing or self._agrees("A file is still being written. Quit without it?")

    def _write(
        self, name: str, write: Callable[[Path, Progress], None], reopens: bool = False
    ) -> None:
        if path := self._ask_file(name):
            task = Task(self, partial(write, path))
            task.failed.connect(self.failed)
            task.succeeded.connect(lambda: self.said.emit(f"Saved {path.name}."))
            if reopens:
                task.succeeded.connect(lambda: self.saved.emit(path))
            task.start_in_view(self._window, "Writing the file…")

    def _can_show(self, figure: Figure[S], frame: S) -> bool:
        if not (applies := figure.suits(frame)):
            self.failed.emit(f"There is nothing in {figure.title} to export. {figure.needs}")
        return applies

    def _settle(self, figure: View[S], frame: S) -> None:
        """Finish whatever the figure is still working out."""

    def _page(self, figure: View[S], frame: S) -> Page[S]:
        self._settle(figure, frame)
        return Page(type(figure), figure.choices, frame)

    def _ask_file(self, name: str, is_plot: bool = False) -> Path | None:
        suffix = name.rpartition(".")[2]
        start = str(Path(last_folder(), name))
        chosen, _ = QFileDialog.getSaveFileName(self._window, "Save", start, _FILTERS[suffix])
        if not chosen:
            return None
        path = Path(chosen)
        QSettings().setValue("folder", str(path.parent))
        if path.suffix[1:].lower() in (FORMATS if is_plot and suffix in FORMATS else [suffix]):
            return path
        path = path.with_name(f"{path.name}.{suffix}")  # a name that the dialog has not checked
        return path if self._may_replace([path.name] if path.exists() else []) else None

    def _may_replace(self, names: list[str]) -> bool:
        return not names or self._agrees(f"Replace {', '.join(names)}?")

    def _agrees(self, question: str) -> bool:
        yes, no = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No
        box = QMessageBox(QMessageBox.Icon.Question, "Evolectern", question, yes | no, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDefaultButton(no)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return box.exec() == yes

    @contextmanager
    def _saving(self, what: str) -> Iterator[None]:
        try:
            yield
        except CancelledError:
            self.said.emit("Cancelled.")
        except InputError as error:
            self.failed.emit(str(error))
        else:
            self.said.emit(f"Saved {what}.")


def last_folder() -> str:
    return str(QSettings().value("folder", str(Path.home())))
