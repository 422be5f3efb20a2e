"""A figure with axes. pyqtgraph does the axes, zooming and panning; a view paints on a canvas."""

from collections.abc import Callable
from math import ceil, floor, isfinite, log10
from typing import Any, TypeAlias

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem

from gui.theme import PLOT_TEXT_SIZE, Theme, font
from gui.views.base import Figure
from gui.views.canvas import Canvas
from gui.widgets import tool_button

Span: TypeAlias = tuple[float, float]

_HUGE = 1e305  # a span between any two numbers up to this is still finite
_CACHED = QGraphicsItem.CacheMode.DeviceCoordinateCache


def padded(low: float, high: float, below: float = 0.06, above: float = 0.08) -> Span:
    """A span for these values. It moves in steps, so that a live axis is mostly still."""
    if not (isfinite(low) and isfinite(high)):
        return 0, 1
    low, high = (max(-_HUGE, min(float(end), _HUGE)) for end in (low, high))
    width = high - low
    if width <= max(1e-12 * abs(high), 1e-290):
        width = max(abs(high), 1)
    step = 10 ** floor(log10(width / 15))
    step *= 5 if width > 75 * step else 2 if width > 30 * step else 1
    return floor((low - below * width) / step) * step, ceil((high + above * width) / step) * step


class _Axis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=4)
        self.whole = False  # whether only whole numbers make sense
        self.enableAutoSIPrefix(False)
        self.setStyle(tickFont=font(), maxTickLevel=0, maxTextLevel=0, tickAlpha=255)
        self.setStyle(hideOverlappingLabels=False)
        self.label.setFont(font(PLOT_TEXT_SIZE))
        self.setCacheMode(_CACHED)

    def set_theme(self, theme: Theme) -> None:
        self.setPen(QPen(theme.color("terrain"), 1))
        self.setTextPen(QPen(theme.color("ink")))

    def tickSpacing(self, low: float, high: float, pixels: float) -> list[tuple[float, float]]:
        room = (
            34 if self.orientation == "left" else 24 + 8 * len(self._text(high, (high - low) / 9))
        )
        least = (high - low) * max(room / max(pixels, room), 0.09)
        power = 10 ** floor(log10(least))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
        return [(max(step, 1) if self.whole or self.logMode else step, 0)]

    def logTickValues(self, low: float, high: float, pixels: float, ticks: Any) -> Any:
        return ticks

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.logMode:
            raised = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
            return ["10" + str(round(value)).translate(raised) for value in values]
        return [self._text(value, spacing) for value in values]

    def _text(self, value: float, spacing: float) -> str:
        if abs(value) < spacing / 2:
            return "0"
        digits = 1 + floor(log10(abs(value))) - floor(log10(spacing))
        whole = spacing >= 1 and abs(value) < 1e8
        return (f"{value:,.0f}" if whole else f"{value:.{max(1, digits)}g}").replace("-", "−")

    def ticks(self, pixels: float) -> list[float]:
        return [value for _, values in self.tickValues(*self.range, pixels) for value in values]

    def paint(self, painter: QPainter, *_: object) -> None:
        # Straight onto the painter: pyqtgraph's recorded picture is lost in SVG.
        if specs := self.generateDrawSpecs(painter):
            spine, ticks, texts = specs
            # In SVG, the plotting area's clip would stay in force until another is set.
            painter.setClipRect(self.boundingRect().adjusted(-40, -20, 40, 20))
            for pen, start, end in (spine, *ticks):
                painter.setPen(pen)
                painter.drawLine(start, end)
            painter.setPen(self.textPen())
            for box, flags, text in texts:
                painter.drawText(box, int(flags), text)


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
        self._paint(painter)


class Plot(Figure):
    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.x_axis, self.y_axis = _Axis("bottom"), _Axis("left")
        self.graph = pg.PlotWidget(
            axisItems={"bottom": self.x_axis, "left": self.y_axis}, enableMenu=False
        )
        self.graph.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.graph.hideButtons()
        self.graph.plotItem.layout.setContentsMargins(6, 6, 28, 4)
        self.column.addWidget(self.graph)
        self.box = self.graph.getViewBox()
        self.box.disableAutoRange()
        self.box.setLimits(xMin=-_HUGE * 2, xMax=_HUGE * 2, yMin=-_HUGE * 2, yMax=_HUGE * 2)
        self._exact = False
        self._look: tuple[Any, ...] = ()
        self._scenery = _Layer(self.box, lambda painter: self._paint(painter, self.draw_scenery))
        self._scenery.setCacheMode(_CACHED)
        self._action = _Layer(self.box, lambda painter: self._paint(painter, self.draw))

        self._whole = tool_button("Show all", "Undo zooming and panning")
        self._whole.clicked.connect(lambda: self.choose("zoom", None))
        self.control_row.addWidget(self._whole)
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

    def draw_grid(self, canvas: Canvas) -> None:
        for y in self.y_axis.ticks(canvas.height):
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
                axis.setLabel(label)  # names of variables, which cannot hold markup
            self.box.setRange(xRange=x, yRange=y, padding=0)
            self._fit_axes()
            self._scenery.update()
        self._action.update()

    def print_body(self, painter: QPainter) -> None:
        self._exact = True
        for item in (self._scenery, self.x_axis, self.y_axis):
            item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        area = QRectF(self.graph.viewport().rect())
        self.graph.scene().render(painter, area, area)

    def _fit_axes(self) -> None:
        ((spacing, values),) = self.y_axis.tickValues(*self.y_axis.range, 1000)
        longest = max(map(len, self.y_axis.tickStrings(values, 1, spacing)), default=0)
        self.y_axis.setWidth(32 + 8 * max(3, longest))
        self.x_axis.setHeight(42)

    def _paint(self, painter: QPainter, draw: Callable[[Canvas], None]) -> None:
        size = self.box.size()
        if self.ready and not size.isEmpty():
            x, y = map(tuple, self.box.viewRange())
            painter.save()
            painter.setClipRect(self.box.rect(), Qt.ClipOperation.IntersectClip)
            draw(Canvas(painter, self.theme, size.width(), size.height(), x, y, self._exact))
            painter.restore()

    def _on_zoomed(self) -> None:
        self.choose("zoom", tuple(map(tuple, self.box.viewRange())))

    def _on_clicked(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.ready:
            self.click(self.box.mapFromScene(event.scenePos()))
