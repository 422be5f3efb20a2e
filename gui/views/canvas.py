"""Painting arrays of data in a plot, quickly at any size."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from engine.population import Array
from gui.theme import Mark, Theme, font
from gui.views.symbols import line_pen, stamp

_FAR = 20_000  # pixels; Qt is slow, and then wrong, with coordinates far outside the picture


@dataclass
class Canvas:
    """Everything is drawn in pixels, so that lines and text keep their size in any export."""

    painter: QPainter
    theme: Theme
    width: float
    height: float
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    exact: bool  # for print: whole curves, where the screen makes do with pieces

    @np.errstate(all="ignore")
    def pixels(self, x: ArrayLike, y: ArrayLike) -> Array:
        """Points (..., 2) from the top left corner."""
        (left, right), (bottom, top) = self.x_range, self.y_range
        across = np.subtract(x, left) / (right - left) * self.width
        down = np.subtract(top, y) / (top - bottom) * self.height
        return np.stack(np.broadcast_arrays(across, down), axis=-1).clip(-_FAR, _FAR)

    def unit_square(self) -> QRectF:
        """Where 0 to 1 on both axes now lies, for a picture that is zoomed and panned whole."""
        return QRectF(*(QPointF(*corner) for corner in self.pixels((0, 1), (1, 0))))

    def marks(self, mark: Mark, points: Array) -> None:
        points = points.reshape(-1, 2)
        stamp(self.painter, mark, self.theme, points[np.isfinite(points).all(axis=1)].tolist())

    def specks(self, mark: Mark, points: Array, size: float) -> None:
        """Small translucent squares, for when there are too many points for symbols."""
        self.blocks(mark.role, points - size / 2, points + size / 2, 0.6)

    def blocks(self, role: str, corners: Array, opposite: Array, opacity: float = 1) -> None:
        color = self.theme.color(role)
        color.setAlphaF(opacity)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.exact)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(color)
        boxes = np.column_stack((corners, opposite - corners))
        self.painter.drawRects(*primitives(QRectF, boxes[np.isfinite(boxes).all(axis=1)]))

    def line(self, mark: Mark, points: Array) -> None:
        """A curve through points that run left to right. It breaks where one is NaN."""
        run, rise = np.diff(points, axis=0).T
        straight = (np.abs(run[:-1] * rise[1:] - run[1:] * rise[:-1]) < 1e-9) & (run[:-1] > 0)
        points = np.delete(points, 1 + np.flatnonzero(straight & (run[1:] > 0)), axis=0)
        # Qt takes many seconds to stroke a path that overlaps itself all over.
        is_jagged = mark.shape == "line" and np.nansum(np.abs(rise)) > 40 * self.height
        pen = line_pen(mark, self.theme)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.painter.setPen(pen)
        if len(points) == 1:
            self.marks(Mark("", mark.role, "circle", 5 + mark.size), points)
        elif (self.exact and not is_jagged) or (mark.shape != "line" and len(points) < self.width):
            self.painter.strokePath(pg.arrayToQPath(*points.T, connect="finite"), pen)
        elif len(points) > self.width and not self.exact:
            self._dense_line(mark, points)
        else:
            pieces = np.hstack((points[:-1], points[1:]))
            self.painter.drawLines(*primitives(QLineF, pieces[np.isfinite(pieces).all(axis=1)]))

    def _dense_line(self, mark: Mark, points: Array) -> None:
        """With several points to a pixel, a curve is the span that it covers in each column."""
        x, y = points[points[:, 0].searchsorted(0) :].T
        columns = np.arange(0, min(self.width, points[-1, 0]))
        if len(x) and len(columns := columns[columns >= np.floor(x[0])]):
            starts = x.searchsorted(np.append(columns, columns[-1] + 1)).clip(max=len(x) - 1)
            entry, leaving = np.interp([columns, columns + 1], x, y)
            inside = starts[:-1] < starts[1:]
            spans = []
            for extreme in (np.fmin, np.fmax):
                within = np.where(inside, extreme.reduceat(y, starts)[:-1], np.nan)
                spans.append(np.column_stack((columns, extreme.reduce([entry, within, leaving]))))
            half = mark.size / 2
            self.blocks(mark.role, spans[0] - half + (0.5, 0), spans[1] + half + (0.5, 0), 0.5)

    def area(self, role: str, lower: Array, upper: Array, opacity: float) -> None:
        """Between two curves, where both have values."""
        valid = np.isfinite(lower).all(axis=1) & np.isfinite(upper).all(axis=1)
        color = self.theme.color(role)
        color.setAlphaF(opacity)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.painter.fillPath(
            pg.arrayToQPath(*np.vstack((lower[valid], upper[valid][::-1])).T), color
        )

    def level(self, mark: Mark, y: float) -> None:
        self.line(mark, self.pixels(self.x_range, y))

    def numeral(self, text: str, x: float, y: float) -> None:
        """A count inside a dot."""
        self.painter.setPen(self.theme.color("paper"))
        self.painter.setFont(font(11, bold=True))
        self.painter.drawText(QRectF(x - 20, y - 8, 40, 16), Qt.AlignmentFlag.AlignCenter, text)

    def tag(self, text: str, x: float, y: float, distance: float, role: str = "population") -> None:
        """Text beside a point, on a patch of paper so that it can be read over a heat map."""
        self.painter.setFont(font(bold=True))
        width = QFontMetricsF(self.painter.font()).horizontalAdvance(text) + 6
        left = x + distance if x + distance + width < self.width else x - distance - width
        box = QRectF(left, max(0, y - 12), width, 16)
        paper = self.theme.color("paper")
        paper.setAlphaF(0.8)
        self.painter.fillRect(box, paper)
        self.painter.setPen(self.theme.color(role))
        self.painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def primitives(kind: type, rows: Array) -> Any:
    """Rows of four numbers as arguments for QPainter, without a Python object for each."""
    array = _ARRAYS[kind]
    array.resize(len(rows))
    array.ndarray()[:] = rows
    return array.drawargs()


_ARRAYS: dict[type, Any] = {
    kind: pg.Qt.internals.PrimitiveArray(kind, 4) for kind in (QLineF, QRectF)
}
