"""Choosing worksheets for a class, with the first one in view, and saving them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QHBoxLayout, QVBoxLayout, QWidget

from engine.errors import SettingError
from engine.progress import Progress
from engine.wording import counted
from engine.worksheets.exercise import Exercise, Sheets, exercises
from engine.worksheets.formats import FORMATS, TEXTBOOK
from gui.export.saver import Saver
from gui.panels.editors import read_number, tooltip
from gui.theme import PRINT
from gui.widgets import ComboBox, ok_and_cancel, plain_label
from gui.worksheets.fields import Entry
from gui.worksheets.pages import A4, draw_sheet
from gui.worksheets.printing import writers

_ABOUT = (
    "Each student gets a page with different numbers. The answer key is a second file, so "
    "that it is not handed out by mistake."
)


class WorksheetDialog(QDialog):
    said = Signal(str)
    failed = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("Worksheets")
        self._saver = _SheetSaver(window)  # its work outlasts the dialog
        self._saver.said.connect(self.said)
        self._saver.failed.connect(self.failed)
        self.format, self.preview = format_box(), _Preview()
        self.format.currentIndexChanged.connect(self._show_first)
        self.error = plain_label(name="error", wraps=True)
        self.fields: dict[str, Entry] = {}
        form = QFormLayout()
        form.addRow("&Exercise", self.format)
        for key, label in (("students", "&Students"), ("seed", "See&d")):
            parameter = Sheets.parameters()[key]
            self.fields[key] = field = Entry(parameter.label)
            field.setText(str(parameter.default))
            field.setToolTip(tooltip(parameter))
            field.textChanged.connect(self._show_first)
            form.addRow(label, field)
        self._lay_out(form)
        self._show_first()

    def _lay_out(self, form: QFormLayout) -> None:
        side = QVBoxLayout()
        side.addLayout(form)
        side.addWidget(plain_label(_ABOUT, "note", wraps=True))
        side.addWidget(self.error)
        side.addStretch()
        side.addWidget(ok_and_cancel(self, "Save as PDF…"))
        side.setSpacing(10)
        layout = QHBoxLayout(self)
        layout.setSpacing(16)
        layout.addLayout(side)
        layout.addWidget(self.preview)

    def accept(self) -> None:
        if (sheets := self._read()) and self._saver.save_sheets(sheets):
            super().accept()

    def _show_first(self) -> None:
        if sheets := self._read():
            self.preview.display(next(exercises(sheets.format, sheets.seed)))

    def _read(self) -> Sheets | None:
        """None if a value is wrong, which is then marked."""
        format = FORMATS[self.format.currentData()]
        values = {key: read_number(each.text(), whole=True) for key, each in self.fields.items()}
        self.error.clear()
        for field in self.fields.values():
            field.mark(False)
        try:
            return Sheets(problem=format.problem, population=format.population, **values)
        except SettingError as error:
            parameter = Sheets.parameters()[error.key]
            self.fields[error.key].mark(True)
            self.error.setText(f"{parameter.label} must be {parameter.expects}.")
            return None


def format_box() -> ComboBox:
    box = ComboBox("Exercise")
    for letter, format in FORMATS.items():
        box.addItem(format.label, letter)
    box.setCurrentIndex(box.findData(TEXTBOOK[Sheets().problem].letter))
    return box


class _SheetSaver(Saver):
    def save_sheets(self, sheets: Sheets) -> bool:
        """Whether the user went through with it."""
        if not (path := self._ask_file("worksheets.pdf")):
            return False
        key = path.with_name(f"{path.stem}-key.pdf")
        if not self._may_replace([key]):
            return False
        news = f"Saved {counted(sheets.students, 'sheet')} in {path.name}, and {key.name}."
        task = self._task(partial(_write_both, sheets, path, key), news)
        task.start_in_view(self._window, "Writing the worksheets…")
        return True


def _write_both(sheets: Sheets, path: Path, key: Path, progress: Progress) -> None:
    write = writers(sheets, progress)
    write["worksheets.pdf"](path)
    write["key.pdf"](key)


class _Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The first sheet")
        self.setFixedSize((A4 / 2).toSize())
        self.exercise: Exercise | None = None

    def display(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(self.palette().mid().color())
            painter.setBrush(PRINT.color("paper"))
            painter.drawRect(QRectF(self.rect().adjusted(0, 0, -1, -1)))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(*[self.width() / A4.width()] * 2)
            if self.exercise:
                draw_sheet(painter, self.exercise)
