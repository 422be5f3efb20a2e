"""The table of marks."""

from collections.abc import Sequence

from PySide6.QtCore import QSortFilterProxyModel, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
    QStandardItem,
    QStandardItemModel,
)
from PySide6.QtWidgets import (
    QApplication,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from engine.analysis.verification import Verdict
from engine.files.sheets import Sheet
from engine.marking.duplicates import Duplicates
from engine.marking.table import HEADINGS, abridged, cells
from gui.sheet_view import Index
from gui.theme import Theme

_SHARES = (16, 10, 15, 24, 6, 11.5, 9, 17)  # of the width
_FILE, _, _, _SETTINGS, _REPEATS, _RESULT, _VERDICT, _DUPLICATES = range(len(HEADINGS))
_ROLES = {Verdict.MISMATCH: "error", Verdict.CANNOT_CHECK: "muted"}
_ORDER = Qt.ItemDataRole.UserRole


class _Cell(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.state &= ~QStyle.StateFlag.State_HasFocus  # it is the row that is chosen
        column, metrics, room = index.column(), option.fontMetrics, option.rect.width() - 16
        if column == _SETTINGS:
            option.text = abridged(option.text, lambda x: metrics.horizontalAdvance(x) <= room)
        elif column == _FILE:  # both whose it is, and which
            option.textElideMode = Qt.TextElideMode.ElideMiddle
        elif column == _RESULT:
            option.text = option.text.replace("-", "−")
        elif column == _VERDICT:
            option.font.setBold(option.text == str(Verdict.MISMATCH))


class MarksView(QTableView):
    chosen = Signal()  # the row that is selected is to be opened

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName("Hand-ins")
        self._items = QStandardItemModel(0, len(HEADINGS), self)
        self._sorted = QSortFilterProxyModel(self, sortRole=_ORDER)
        self._sorted.setSourceModel(self._items)
        self.setModel(self._sorted)
        for column, heading in enumerate(HEADINGS):
            self._items.setHorizontalHeaderItem(column, QStandardItem(heading))
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setItemDelegate(_Cell(self))
        self.setTabKeyNavigation(False)
        self.setStyleSheet("QHeaderView::section { padding: 5px 3px; }")
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        self.doubleClicked.connect(self.chosen)

    @property
    def selected(self) -> int | None:
        """Its place among the marks, however they are sorted."""
        rows = self.selectionModel().selectedRows()
        return self._sorted.mapToSource(rows[0]).row() if rows else None

    def show_rows(self, rows: Sequence[Duplicates], theme: Theme) -> None:
        """In place, so that the selection and the scrolling survive each new row."""
        self.verticalHeader().setDefaultSectionSize(round(1.5 * self.fontMetrics().height()))
        self._items.setRowCount(min(len(rows), self._items.rowCount()))
        for place, row in enumerate(rows):
            if place == self._items.rowCount():
                self._items.appendRow([QStandardItem() for _ in HEADINGS])
            verdict = row.mark.finding.verdict
            roles = {_VERDICT: _ROLES.get(verdict), _DUPLICATES: "muted" if row.excuse else "cut"}
            # One click on a heading brings up those that need a look.
            orders = {
                _REPEATS: row.mark.summary.repeats or 0,
                _VERDICT: -int(verdict),
                _DUPLICATES: int(bool(row.excuse)) if row.others else 2,
            }
            for column, text in enumerate(cells(row)):
                item = self._items.item(place, column)
                item.setText(text)
                item.setForeground(theme.color(roles.get(column) or "ink"))
                order = _value(text) if column == _RESULT else text.casefold()
                item.setData(orders.get(column, order) if column != _FILE else place, _ORDER)

    def texts(self) -> list[list[str]]:
        """As they are sorted."""
        model = self._sorted
        return [
            [model.index(row, column).data() for column in range(len(HEADINGS))]
            for row in range(model.rowCount())
        ]

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        for column, share in enumerate(_SHARES):
            self.setColumnWidth(column, int(self.viewport().width() * share / sum(_SHARES)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            sheet = Sheet("", list(HEADINGS), self.texts(), frozenset())
            QApplication.clipboard().setText(sheet.as_tabs())
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.chosen.emit()
        else:
            super().keyPressEvent(event)


def _value(result: str) -> float:
    """The last number in it, so that 9 comes before 10."""
    try:
        return float(result.rpartition(" ")[2])
    except ValueError:
        return float("inf")
