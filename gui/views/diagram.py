"""A figure that is painted freely, with no axes."""

from math import inf
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui.theme import Theme
from gui.views.base import Figure, View
from gui.views.sketch import Sketch
from gui.widgets import faults_reported


class Pad(QWidget):
    """A surface that a view sketches on, and that tells it of clicks."""

    def __init__(self, view: View) -> None:
        super().__init__()
        self._view = view
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def scale(self) -> float:
        return self._view.theme.zoom

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        raise NotImplementedError

    def click(self, point: QPointF) -> None:
        """Answer a click, at a point of the area that was drawn."""

    def paint(self, painter: QPainter) -> None:
        painter.save()
        painter.scale(self.scale(), self.scale())
        area = QRectF(0, 0, self.width() / self.scale(), self.height() / self.scale())
        self.draw(Sketch(painter, self._view.theme), area)
        painter.restore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter, faults_reported():
            painter.fillRect(self.rect(), self._view.theme.color("paper"))
            if self._view.ready:
                self.paint(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._view.ready:
            self.click(event.position() / self.scale())


class Diagram(Figure):
    """It is drawn as if on an area of at least the `least` size, and scaled to fit."""

    least = (560, 250)
    most_scale = inf

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.pad = _DiagramPad(self)
        self.column.addWidget(self.pad, stretch=1)

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        raise NotImplementedError

    def click(self, point: QPointF) -> None:
        """Answer a click, at a point of the area that was drawn."""

    def print_body(self, painter: QPainter) -> None:
        self.pad.paint(painter)


class _DiagramPad(Pad):
    def __init__(self, diagram: Diagram) -> None:
        super().__init__(diagram)
        self._diagram = diagram

    def scale(self) -> float:
        width, height = self._diagram.least
        most = self._diagram.most_scale * super().scale()
        return max(0.1, min(self.width() / width, self.height() / height, most))

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        self._diagram.draw(sketch, area)

    def click(self, point: QPointF) -> None:
        self._diagram.click(point)
