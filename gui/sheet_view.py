"""A sheet on screen, as a table that can be copied."""

import re
from typing import Any, TypeAlias

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QTableView

from engine.files.sheets import Sheet

Index: TypeAlias = QModelIndex | QPersistentModelIndex

NO_SHEET = Sheet("", [], [], frozenset())

_ROLE, _ALIGN = Qt.ItemDataRole, Qt.AlignmentFlag
_DISPLAY, _ALIGNMENT = _ROLE.DisplayRole.value, _ROLE.TextAlignmentRole.value
_LEFT, _RIGHT = (each | _ALIGN.AlignVCenter for each in (_ALIGN.AlignLeft, _ALIGN.AlignRight))
_MOST_ROWS_TO_COPY = 20_000
_MEASURED = 200  # rows, for the columns' widths


class SheetModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.sheet = NO_SHEET

    def show_sheet(self, sheet: Sheet) -> None:
        self.beginResetModel()
        self.sheet = sheet
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.sheet.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.sheet.headings)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            text = self.sheet.rows[index.row()][index.column()]
            return self.shown(text, index.column())
        return self._alignment(index.column()) if role == _ALIGNMENT else None

    def headerData(self, place: int, side: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if side != Qt.Orientation.Horizontal or place >= self.columnCount():
            return None
        if role == _DISPLAY:
            lines = _in_two_lines(self.sheet.headings[place])
            return "\n".join(self.shown(line, place) for line in lines)
        if role == _ALIGNMENT:
            return self._alignment(place) & ~_ALIGN.AlignVCenter | _ALIGN.AlignBottom
        return None

    def shown(self, text: str, column: int) -> str:
        if column not in self.sheet.texts:
            return re.sub(r"-(?=[\d.i])", "−", text)
        return "  " * (column - 1 not in self.sheet.texts) + text  # clear of a number before it

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return _LEFT if column in self.sheet.texts else _RIGHT


class SheetView(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self.setModel(model := SheetModel())
        self._model = model
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(10)
        header = self.horizontalHeader()
        header.setStretchLastSection(False)
        header.setHighlightSections(False)

    @property
    def sheet(self) -> Sheet:
        return self._model.sheet

    def show_sheet(self, sheet: Sheet) -> None:
        scrolled = self.verticalScrollBar().value()
        self._model.show_sheet(sheet)
        self.verticalHeader().setDefaultSectionSize(round(1.35 * self.fontMetrics().height()))
        self._fit()
        self.verticalScrollBar().setValue(scrolled)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Each column as wide as its text, and a little wider if there is room."""
        model, metrics = self._model, self.fontMetrics()
        rows = [self.sheet.rows[row] for row in range(min(model.rowCount(), _MEASURED))]
        widths = []
        for column, heading in enumerate(self.sheet.headings):
            longest = sorted({row[column] for row in rows}, key=len)[-30:]
            texts = (model.shown(text, column) for text in (*_in_two_lines(heading), *longest))
            widths.append(8 + max(map(metrics.horizontalAdvance, texts)))
        room = self.width() - self.verticalScrollBar().sizeHint().width() - sum(widths)
        spare = min(max(0, room // max(1, len(widths))), 16)
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width + spare)

    def copy(self) -> None:
        """The selected rows, if there are several, or else all."""
        sheet, selected = self.sheet, self.selectionModel().selectedRows()
        rows = (
            sorted(each.row() for each in selected) if len(selected) > 1 else range(len(sheet.rows))
        )
        taken = [sheet.rows[row] for row in rows[:_MOST_ROWS_TO_COPY]]
        QApplication.clipboard().setText(Sheet("", sheet.headings, taken, sheet.texts).as_tabs())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() == Qt.Key.Key_Escape:
            self.clearSelection()
        else:
            super().keyPressEvent(event)


def _in_two_lines(heading: str) -> list[str]:
    spaces = [place for place, character in enumerate(heading) if character == " "]
    if len(heading) < 14 or not spaces:
        return [heading]
    middle = min(spaces, key=lambda place: abs(2 * place - len(heading)))
    return [heading[:middle], heading[middle + 1 :]]
