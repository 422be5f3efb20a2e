"""A run typed in by hand, or pasted from a spreadsheet."""

import re

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QApplication,
    QDialog,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from engine.errors import InputError
from engine.files.recordings import UnknownUnitError, typed_recording
from gui.widgets import ok_and_cancel, plain_label

_HEADINGS = ("Time (min)", "Speed (km/h)", "Heart rate (bpm)")
_ROWS, _MINUTES = 60, 10
_ADVICE = (
    "Each speed is the one that you ran at from that time on. Type the rows, or paste them; "
    "a pasted table with headers is read as it stands."
)


class TypingDialog(QDialog):
    found = Signal(object)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Type readings")
        self.table = QTableWidget(_ROWS, len(_HEADINGS))
        self.table.setAccessibleName("Readings")
        self.table.setHorizontalHeaderLabels(_HEADINGS)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.verticalHeader().setDefaultSectionSize(24)
        for minute in range(_MINUTES + 1):
            self.table.setItem(minute, 0, QTableWidgetItem(str(minute)))
        self.table.setCurrentCell(0, 1)
        self.table.itemDelegate().closeEditor.connect(self._on_typed)
        self.error = plain_label(name="error", wraps=True)
        layout = QVBoxLayout(self)
        for each in (plain_label(_ADVICE, wraps=True), self.table, self.error):
            layout.addWidget(each)
        layout.addWidget(ok_and_cancel(self, "See it"))
        self.resize(460, 500)

    def accept(self) -> None:
        self.table.setCurrentCell(-1, -1)  # which ends any typing
        cells = [
            [item.text() if (item := self.table.item(row, column)) else "" for column in range(3)]
            for row in range(self.table.rowCount())
        ]
        lines = ["\t".join(row) if any(row[1:]) else "" for row in cells]
        self._offer("\n".join(["\t".join(_HEADINGS), *lines]))
        # The reader counts the header as a row, which the table does not.
        self.error.setText(re.sub(r"(?<=row )\d+", lambda n: f"{int(n[0]) - 1}", self.error.text()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._move_down()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste(QApplication.clipboard().text())
        elif event.matches(QKeySequence.StandardKey.Delete):
            for item in self.table.selectedItems():
                item.setText("")
        else:
            super().keyPressEvent(event)

    def _move_down(self) -> None:
        row = min(self.table.currentRow() + 1, self.table.rowCount() - 1)
        self.table.setCurrentCell(row, self.table.currentColumn())

    def _on_typed(self, _: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        if hint == hint.SubmitModelCache:  # Enter was pressed
            self._move_down()

    def paste(self, text: str) -> None:
        if re.search(r"[^\W\d_]{2}", text.strip().partition("\n")[0]):
            self._offer(text)
            return
        rows = [_cells(line) for line in text.splitlines()]
        top, left = max(0, self.table.currentRow()), max(0, self.table.currentColumn())
        if (width := max(map(len, rows), default=0)) > len(_HEADINGS):
            self.error.setText("That has over three columns; paste it with its headers.")
            return
        self.table.setRowCount(max(self.table.rowCount(), top + len(rows)))
        for row, cells in enumerate(rows, top):
            for column, cell in enumerate(cells, min(left, len(_HEADINGS) - width)):
                self.table.setItem(row, column, QTableWidgetItem(cell))

    def _offer(self, text: str) -> None:
        try:
            found = typed_recording(text)
        except UnknownUnitError as error:
            quantity = error.key.removesuffix("_unit")
            self.error.setText(f"Add the unit of {quantity} to its header, in brackets.")
        except InputError as error:
            self.error.setText(str(error))
        else:
            self.error.clear()
            super().accept()
            self.found.emit(found)


def _cells(line: str) -> list[str]:
    """A lone comma between digits is a decimal one."""
    if not re.search(r"[\t; ]", line.strip()) and line.count(",") > 1:
        return line.split(",")
    return re.split(r" *[\t;] *|,? +", line.strip(" "))
