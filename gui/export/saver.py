"""Saving a file: asking where, writing, and saying how it went."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from engine.errors import InputError
from engine.progress import CancelledError, Progress
from gui.task import Task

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


class Saver(QObject):
    said = Signal(str)
    failed = Signal(str)
    saved = Signal(object)  # the path of a file that can be opened again

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window

    def save_as(
        self, name: str, write: Callable[[Path, Progress], None], reopens: bool = False
    ) -> None:
        """Ask for a path, suggesting this name, and write there in the background."""
        if path := self._ask_file(name):
            task = self._task(partial(write, path), f"Saved {path.name}.")
            if reopens:
                task.succeeded.connect(lambda: self.saved.emit(path))
            task.start_in_view(self._window, "Writing the file…")

    def may_close(self) -> bool:
        """If a file is being written, only if the user agrees to do without it."""
        is_writing = any(task.isRunning() for task in self.findChildren(Task))
        return not is_writing or self._agrees("A file is still being written. Quit without it?")

    def _task(self, work: Callable[[Progress], None], news: str) -> Task:
        """Not yet started. It will tell the news, or else why it failed."""
        task = Task(self, work)
        task.failed.connect(self.failed)
        task.succeeded.connect(lambda: self.said.emit(news))
        return task

    def _ask_file(self, name: str, other_suffixes: Collection[str] = ()) -> Path | None:
        """The path is given the name's suffix, unless it has that or one of the others."""
        suffix = name.rpartition(".")[2]
        start = str(Path(last_folder(), name))
        chosen, _ = QFileDialog.getSaveFileName(self._window, "Save", start, _FILTERS[suffix])
        if not chosen:
            return None
        path = Path(chosen)
        QSettings().setValue("folder", str(path.parent))
        if path.suffix[1:].lower() in (suffix, *other_suffixes):
            return path
        path = path.with_name(f"{path.name}.{suffix}")  # a name that the dialog has not checked
        return path if self._may_replace([path]) else None

    def _may_replace(self, paths: Iterable[Path]) -> bool:
        names = [path.name for path in paths if path.exists()]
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
        """Around writing that is done in the window's own thread."""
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
