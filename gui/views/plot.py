"""A figure with axes. pyqtgraph does the axes, zooming and panning; a view paints on a canvas."""

from collections.abc import Callable
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QGraphicsItem

from gui.theme import Theme
from gui.views.axis import HUGE, Axis, Span
from gui.views.base import Figure, S
from gui.views.canvas import Canvas
from gui.widgets import faults_reported, tool_button


class _Layer(pg.GraphicsObject):
    """Covers the plotting area, in pixels, and has a view paint it."""

    def __init__(self, box: Any, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._box, self._paint = box, paint
        self.setParentItem(box)
        box.sigResized.connect(self.prepareGeometryChange)

    def boundingRect(self) -> QRectF:
        return QRectF(self._box.rect())

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.save()
        with faults_reported():
            self._paint(painter)
        painter.restore()


class Plot(Figure[S]):
    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.x_axis, self.y_axis = Axis("bottom"), Axis("left")
        self._look: tuple[Any, ...] = ()
        self._whole = tool_button("Show all", "Undo zooming and panning")
        self._whole.clicked.connect(lambda: self.choose("zoom", None))
        self.control_row.addWidget(self._whole)
        self._whole.hide()

    def showEvent(self, event: QShowEvent) -> None:
        if not hasattr(self, "graph"):
            self.make_graph()
            self.graph.show()
            self.column.activate()
        super().showEvent(event)

    def make_graph(self) -> None:
        """Not until it is first seen: it takes 10 ms, and most plots are never opened."""
        self.graph = pg.PlotWidget(
            axisItems={"bottom": self.x_axis, "left": self.y_axis}, enableMenu=False
        )
        self.graph.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.graph.hideButtons()
        self.graph.plotItem.layout.setContentsMargins(6, 6, 28, 4)
        self.column.insertWidget(1, self.graph)  # below the legend
        self.box = self.graph.getViewBox()
        self.box.disableAutoRange()
        self.box.setLimits(xMin=-HUGE * 2, xMax=HUGE * 2, yMin=-HUGE * 2, yMax=HUGE * 2)
        self._scenery = _Layer(self.box, lambda painter: self._paint(painter, self.draw_scenery))
        self._cache(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self._action = _Layer(self.box, lambda painter: self._paint(painter, self.draw))
        self.box.sigRangeChangedManually.connect(self._on_zoomed)
        self.graph.scene().sigMouseClicked.connect(self._on_clicked)

    def draw_scenery(self, canvas: Canvas) -> None:
        """Paint what stays the same from frame to frame. It is kept as a picture."""
        self.draw_grid(canvas)

    def draw(self, canvas: Canvas) -> None:
        """Paint what changes."""
        raise NotImplementedError

    def click(self, point: QPointF) -> None:
        """Answer a click at a pixel of the canvas."""

    def x_at(self, point: QPointF) -> float:
        """The value of the horizontal axis at a pixel of the canvas."""
        left, right = self.box.viewRange()[0]
        return left + (right - left) * point.x() * self.theme.zoom / self.box.width()

    def y_at(self, point: QPointF) -> float:
        bottom, top = self.box.viewRange()[1]
        return top - (top - bottom) * point.y() * self.theme.zoom / self.box.height()

    def draw_grid(self, canvas: Canvas) -> None:
        for y in self.y_axis.ticks(self.box.height()):
            corners = canvas.pixels(canvas.x_range, y).round()
            canvas.blocks("grid", corners[:1], np.add(corners[1:], (0, 1)))

    def set_axes(
        self, x_label: str, x: Span, y_label: str, y: Span, scenery: object = None
    ) -> None:
        """Set the axes and repaint. The scenery is painted again only if something here is new."""
        basis = (self.frame.run, x_label, y_label)
        if self._look and basis != self._look[:3]:
            self.choices["zoom"] = None
        x, y = self.choices.get("zoom") or (x, y)
        look = (*basis, x, y, scenery, self.theme)
        if look != self._look:
            self._look = look
            self._whole.setVisible(bool(self.choices.get("zoom")))
            self.graph.setBackground(self.theme.paper)
            for axis, label in ((self.x_axis, x_label), (self.y_axis, y_label)):
                axis.set_theme(self.theme)
                axis.setLabel(escape(label))
                axis.update()
            self.box.setRange(xRange=x, yRange=y, padding=0)
            self.y_axis.fit_width()
            self._scenery.update()
        self._action.update()

    def print_body(self, painter: QPainter) -> None:
        self._cache(QGraphicsItem.CacheMode.NoCache)
        area = QRectF(self.graph.viewport().rect())
        self.graph.scene().render(painter, area, area)

    def _cache(self, mode: QGraphicsItem.CacheMode) -> None:
        for item in (self._scenery, self.x_axis, self.y_axis):
            item.setCacheMode(mode)

    def _paint(self, painter: QPainter, draw: Callable[[Canvas], None]) -> None:
        size = self.box.size()
        if self.ready and not size.isEmpty():
            x, y = map(tuple, self.box.viewRange())
            painter.setClipRect(self.box.rect(), Qt.ClipOperation.IntersectClip)
            painter.scale(self.theme.zoom, self.theme.zoom)
            size /= self.theme.zoom
            draw(Canvas(painter, self.theme, size.width(), size.height(), x, y, self.printing))

    def _on_zoomed(self) -> None:
        self.choose("zoom", tuple(map(tuple, self.box.viewRange())))

    def _on_clicked(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.ready:
            self.click(self.box.mapFromScene(event.scenePos()) / self.theme.zoom)
