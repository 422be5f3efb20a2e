"""The population as a table of genes, with what they decode to."""

from typing import Any

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from engine.population import Array
from gui import theme as look
from gui.frame import Frame
from gui.theme import Theme
from gui.views.base import Figure
from gui.views.gene_table import GeneTable

_MAGNIFY = "Make the genes readable, and scroll"


class Chromosomes(Figure):
    name = "chromosomes"
    title = "Chromosomes"

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.add_choice("order", "The order of the rows", ["By fitness", "By genes", "By number"])
        self._magnify = self.add_switch("magnify", "Magnify", _MAGNIFY)
        self.order: Array = np.empty(0, int)  # the individual in each row
        self.sheet = _Sheet(self)
        self.column.addWidget(self.sheet)

    def refresh(self) -> None:
        snapshot = self.frame.snapshot
        keys = [-snapshot.score[None], snapshot.genes.T[::-1], np.zeros((1, len(snapshot.score)))]
        self.order = np.lexsort(keys[self.choices["order"]])
        is_tree = snapshot.setup.genome.encoding == "tree"
        self._magnify.setText("Show all" if is_tree else "Magnify")
        self._magnify.setToolTip("Fit in every tree, as a bar" if is_tree else _MAGNIFY)
        self.sheet.fit()

    @property
    def zoom(self) -> float:
        """The table fills its room at any size, so it grows less than type and marks do."""
        return self.theme.zoom**0.5

    def table(self) -> GeneTable:
        size = self.sheet.viewport().size() / self.zoom
        scroll = (self.sheet.verticalScrollBar().value(), self.sheet.horizontalScrollBar().value())
        return GeneTable(self.frame, self.order, size, self.choices["magnify"], scroll)

    def set_legend(self, table: GeneTable) -> None:
        genome = table.genome
        marks = [*look.allele_marks(genome.extremes), look.BEST]
        marks += [look.CUT] if table.shows_marks and genome.encoding != "permutation" else []
        marks += [look.change_mark(genome.encoding)] if table.shows_changes else []
        marks += [look.KEPT] if table.shows_text else []
        if highlight := self.frame.highlight:
            marks.append(look.Mark("In the schema", highlight[1], "block", 13))
        self.legend.set_marks(marks, self.theme)

    @classmethod
    def page_size(cls, frame: Frame) -> QSize:
        setup = frame.snapshot.setup
        width = min(max(480, 260 + 10 * setup.genome.length * setup.genome.characters), 960)
        return QSize(width, min(60 + 20 * setup.size, 860))

    def print(self, frame: Frame, painter: QPainter) -> None:
        self.choices["magnify"] = False  # paper does not scroll
        super().print(frame, painter)

    def print_body(self, painter: QPainter) -> None:
        self.table().paint(painter, self.theme, detail=3)


class _Sheet(QAbstractScrollArea):
    """The table's surface: scrolling, clicks and the arrow keys."""

    def __init__(self, view: Chromosomes) -> None:
        super().__init__()
        self._view = view
        self.setAccessibleName("Chromosomes; the up and down arrows select an individual")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def fit(self) -> None:
        if not self._view.ready:
            return
        table = self._view.table()
        for bar, seen, total in (
            (self.verticalScrollBar(), table.rows_seen, len(self._view.order)),
            (self.horizontalScrollBar(), table.loci_seen, table.length),
        ):
            bar.setRange(0, total - seen)
            bar.setPageStep(seen)
        self._view.set_legend(table)
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), self._view.theme.color("paper"))
            if self._view.ready:
                zoom = self._view.zoom
                painter.scale(zoom, zoom)
                self._view.table().paint(painter, self._view.theme, self.devicePixelRatioF() * zoom)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._view.ready:
            y = event.position().y() / self._view.zoom
            self._view.picked.emit(self._view.table().individual_at(y))

    def focusInEvent(self, event: QFocusEvent) -> None:
        # The selection is what shows that the keyboard is here.
        tabbed = event.reason() in (
            Qt.FocusReason.TabFocusReason,
            Qt.FocusReason.BacktabFocusReason,
        )
        if tabbed and self._view.ready and self._view.frame.selected is None:
            self._view.picked.emit(int(self._view.order[0]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if not move or not self._view.ready:
            super().keyPressEvent(event)
            return
        order, selected = self._view.order, self._view.frame.selected
        row = 0 if selected is None else int((order == selected).argmax()) + move
        row = max(0, min(row, len(order) - 1))
        bar = self.verticalScrollBar()
        bar.setValue(max(row - bar.pageStep() + 1, min(bar.value(), row)))
        self._view.picked.emit(int(order[row]))
