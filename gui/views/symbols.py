"""Drawing a mark: the same star, ring or dashed line in every plot and legend."""

from collections.abc import Iterable
from functools import lru_cache
from math import cos, pi, sin

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen, QPolygonF

from gui.theme import SHADE, Mark, Theme

LINE_STYLES = {
    "line": Qt.PenStyle.SolidLine,
    "dashes": Qt.PenStyle.DashLine,
    "dots": Qt.PenStyle.DotLine,
}


def line_pen(mark: Mark, theme: Theme) -> QPen:
    cap = Qt.PenCapStyle.RoundCap if mark.shape == "line" else Qt.PenCapStyle.FlatCap
    style = LINE_STYLES[mark.shape]
    return QPen(theme.color(mark.role), mark.size, style, cap, Qt.PenJoinStyle.RoundJoin)


def stamp(painter: QPainter, mark: Mark, theme: Theme, places: Iterable[Iterable[float]]) -> None:
    """Draw the mark's symbol, centred on each place."""
    color = theme.color(mark.role)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(color)
    match mark.shape:
        case "circle":
            painter.setPen(theme.color("paper"))
        case "star":
            painter.setPen(theme.color("ink"))
        case "block":
            painter.setPen(theme.color("border"))
        case "shade":
            painter.setPen(color)
            painter.setBrush(theme.tint(mark.role, SHADE))
        case "ring" | "diamond" | "cross" | "bar":
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(color, 3 if mark.shape == "bar" else 2))
        case _:
            painter.setPen(line_pen(mark, theme))
    outline = _outline(mark)
    for x, y in places:
        painter.drawPath(outline.translated(x, y))
    painter.restore()


def extent(mark: Mark) -> float:
    """How wide the symbol is."""
    return _outline(mark).boundingRect().width()


@lru_cache(maxsize=256)
def _outline(mark: Mark) -> QPainterPath:
    path, radius = QPainterPath(), mark.size / 2
    match mark.shape:
        case "circle" | "ring":
            path.addEllipse(QPointF(), radius, radius)
        case "star" | "diamond":
            reaches = [radius, 0.45 * radius] * 5 if mark.shape == "star" else [radius] * 4
            turn = 2 * pi / len(reaches)
            corners = [
                QPointF(r * sin(i * turn), -r * cos(i * turn)) for i, r in enumerate(reaches)
            ]
            path.addPolygon(QPolygonF(corners))
            path.closeSubpath()
        case "block" | "shade":
            path.addRect(QRectF(-radius, -radius, mark.size, mark.size))
        case "cross":
            for side in (-radius, radius):
                path.moveTo(-radius, side)
                path.lineTo(radius, -side)
        case "bar":
            path.moveTo(0, -radius)
            path.lineTo(0, radius)
        case _:
            path.moveTo(-10, 0)
            path.lineTo(10, 0)
    return path
