"""A legend in a strip of its own, so that it never covers data."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gui.theme import LIGHT, Mark, Theme, font
from gui.views.symbols import extent, stamp

_MARGIN, _GAP, _LINE, _LARGEST = 10, 14, 21, 15


def remark(text: str) -> list[Mark]:
    """Words for a legend, if there are any."""
    return [Mark(text, "paper", "bar", 0)] * bool(text)


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.marks: Sequence[Mark] = ()
        self._theme = LIGHT
        self.setFixedHeight(_LINE)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def set_marks(self, marks: Sequence[Mark], theme: Theme) -> None:
        if (marks, theme) != (self.marks, self._theme):
            self.marks, self._theme = marks, theme
            self.setAccessibleName("Legend: " + ", ".join(mark.label for mark in marks))
            self._fit()
            self.update()

    def _entries(self) -> Iterator[tuple[Mark, float, int]]:
        """Each mark with its left edge and its line."""
        metrics = QFontMetricsF(font())
        left, line, room = float(_MARGIN), 0, self.width() / self._theme.zoom
        for mark in self.marks:
            label = metrics.elidedText(mark.label, Qt.TextElideMode.ElideRight, room - 44)
            small = replace(mark, label=label, size=min(mark.size, _LARGEST))
            width = extent(small) + 6 + metrics.horizontalAdvance(label)
            if left > _MARGIN and left + width > room - 4:
                left, line = _MARGIN, line + 1
            yield small, left, line
            left += width + _GAP

    def _fit(self) -> None:
        lines = 1 + max((line for *_, line in self._entries()), default=0)
        self.setFixedHeight(round(_LINE * lines * self._theme.zoom))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._theme.color("paper"))
            painter.scale(self._theme.zoom, self._theme.zoom)
            self.paint(painter)

    def paint(self, painter: QPainter) -> None:
        painter.setFont(font())
        for mark, left, line in self._entries():
            middle = _LINE * (line + 0.5)
            stamp(painter, mark, self._theme, [(left + extent(mark) / 2, middle)])
            painter.setPen(self._theme.color("ink"))
            painter.drawText(QPointF(left + extent(mark) + 6, middle + 4.5), mark.label)
