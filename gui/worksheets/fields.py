"""One stage of an exercise as a table, with a field for each blank."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QLabel, QLineEdit, QWidget

from engine.worksheets.blanks import Blank
from engine.worksheets.stages import Column, Stage
from gui.theme import figures, font
from gui.widgets import plain_label, stacked

_SIZE = 16  # of the figures
_LOCUS = 21  # the room for one bit
_ROW = 28
_STEPS: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class Entry(QLineEdit):
    """Enter and Escape are left to whatever holds it."""

    def __init__(self, name: str) -> None:
        super().__init__(maxLength=60)
        self.setAccessibleName(name)
        self.textEdited.connect(lambda: self.mark(False))

    def mark(self, wrong: bool) -> None:
        self.setProperty("wrong", wrong)
        self.style().polish(self)

    def visit(self) -> None:
        self.setFocus()
        self.selectAll()


class StageTable(QWidget):
    """The blanks go down each column in turn, which is the order to work in."""

    finished = Signal()  # Enter was pressed, with no empty field to go on to

    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self.blanks: dict[Entry, Blank] = {}
        self._rows = len(stage.known[0].texts)
        # The even rows of the grid hold the cells, and the odd ones any lines between them.
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(18)
        grid.setVerticalSpacing(4)
        columns = [*stage.known, *stage.asked]
        for place, column in enumerate(columns):
            self._add(column, place + (0 < stage.aside <= place), place >= len(stage.known))
        has_pairs = any(len(column.texts) < self._rows for column in columns)
        for row in range(0, self._rows, 2) if has_pairs else [0]:
            grid.addWidget(_line(QFrame.Shape.HLine), 2 * row + 1, 0, 1, grid.columnCount())
        if stage.aside:
            line, middle = _line(QFrame.Shape.VLine), Qt.AlignmentFlag.AlignHCenter
            grid.addWidget(line, 0, stage.aside, grid.rowCount(), 1, middle)
            grid.setColumnMinimumWidth(stage.aside, 40)
        grid.setRowStretch(grid.rowCount(), 1)
        grid.setColumnStretch(grid.columnCount(), 1)

    def first_wrong(self) -> Entry | None:
        return next((each for each, blank in self.blanks.items() if blank.fault(each.text())), None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        fields, field = list(self.blanks), self.focusWidget()
        if isinstance(field, Entry) and event.key() in _STEPS:
            fields[(fields.index(field) + _STEPS[event.key()]) % len(fields)].visit()
        elif isinstance(field, Entry) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            empty = [each for each in fields[fields.index(field) + 1 :] if not each.text()]
            (empty[0].visit if empty else self.finished.emit)()
        else:
            super().keyPressEvent(event)

    def _add(self, column: Column, place: int, is_asked: bool) -> None:
        heading: QWidget = _cell(column.heading, 13, bold=True)
        if column.loci and not is_asked:
            ruler = _across((str(locus + 1) for locus in range(column.loci)), 10, "note")
            ruler.setStyleSheet("font-size: 10px")  # even when presenting, or they would touch
            heading = stacked(heading, ruler, stretching=heading)
        self._grid.addWidget(heading, 0, place, Qt.AlignmentFlag.AlignTop)
        cells: list[QWidget]
        if is_asked:
            cells = [self._field(blank, column.loci) for blank in column.blanks]
        else:
            cells = [_across(text, _SIZE) if column.loci else _cell(text) for text in column.texts]
        span = 2 * self._rows // len(column.texts)
        for row, cell in enumerate(cells):
            cell.setMinimumHeight(_ROW)
            self._grid.addWidget(cell, 2 + row * span, place, span - 1, 1)
        if is_asked and column.total:
            total = _cell("Total", 13, bold=True)
            self._grid.addWidget(total, 2 + 2 * self._rows, place - 1, Qt.AlignmentFlag.AlignRight)

    def _field(self, blank: Blank, loci: int) -> Entry:
        field = Entry(blank.name)
        field.setFont(figures(_SIZE))
        field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        field.setFixedWidth(max(160, 18 * loci) if loci else 84)
        self.blanks[field] = blank
        return field


def _cell(text: str, size: int = _SIZE, name: str = "", *, bold: bool = False) -> QLabel:
    label = plain_label(text, name)
    label.setFont(font(size, bold=True) if bold else figures(size))
    label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return label


def _line(shape: QFrame.Shape) -> QFrame:
    line = QFrame(frameShape=shape, frameShadow=QFrame.Shadow.Plain)
    line.setStyleSheet("color: palette(mid)")
    return line


def _across(texts: Iterable[str], size: int, name: str = "") -> QWidget:
    """A locus each, so that bits stand under their numbers."""
    row = QHBoxLayout(holder := QWidget())
    row.setContentsMargins(0, 0, 0, 0)
    row.setSpacing(0)
    for text in texts:
        row.addWidget(label := _cell(text, size, name), stretch=1)
        label.setMinimumWidth(_LOCUS)
    return holder
