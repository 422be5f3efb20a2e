"""A tour on the map, over the edges that the rest of the population uses."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from engine.population import Array
from engine.problems.tours import COUNTRY, Tour
from gui.theme import Mark
from gui.views.canvas import primitives
from gui.views.sketch import LEFT, Sketch
from gui.views.symbols import line_pen, stamp

_ROUTE = Mark("Tour", "best", "line", 3)
_CITY = Mark("City", "ink", "circle", 9)
KEY = [_ROUTE, Mark("Others' edges, stronger if common", "population", "line", 1.5), _CITY]

_EDGES = 600  # the commonest; more would only be a haze
_INK = 15_000  # pixels of line
_LABELLED = 60
_REACH = 10  # pixels, within which a click is on a city


class Map:
    """Between the cities' own coordinates and the picture's, with one scale for both axes."""

    def __init__(self, problem: Tour, box: QRectF) -> None:
        points = problem.atlas.points
        if problem.metric in ("geo", "great-circle") and problem.cities:
            points = points[:, ::-1] * (np.cos(np.radians(points[:, 0].mean())), 1)
        frame = (
            points if problem.name or problem.distances else np.vstack((points, (0, 0), COUNTRY))
        )
        if np.ptp(frame, axis=0).max() > 5 * np.ptp(points, axis=0).max() and len(points) > 9:
            frame = points
        low, high = frame.min(axis=0), frame.max(axis=0)
        room = np.array([box.width() - 44, box.height() - 24]).clip(1)
        self._scale = (room / (high - low).clip(1e-100)).min() * np.array([1, -1])
        self._origin = (
            np.array([box.center().x(), box.center().y()]) - (low + high) / 2 * self._scale
        )
        corners = np.array([low, high]) * self._scale + self._origin
        self.frame = QRectF(*(QPointF(*corner) for corner in corners)).normalized()
        self.pixels = points * self._scale + self._origin

    def place(self, point: QPointF) -> list[float]:
        return ((np.array([point.x(), point.y()]) - self._origin) / self._scale).round(1).tolist()


def clicked(problem: Tour, box: QRectF, point: QPointF) -> list[list[float]]:
    """The cities after a click: with a new one there, or without the one that was there."""
    chart, cities = Map(problem, box), problem.atlas.points.tolist()
    distances = np.hypot(*(chart.pixels - (point.x(), point.y())).T)
    if distances.min() > _REACH:
        # One outside the frame would rescale the map under the mouse.
        return [*cities, chart.place(point)] if chart.frame.contains(point) else cities
    return np.delete(cities, distances.argmin(), axis=0).tolist() if len(cities) > 3 else cities


def draw_tour(sketch: Sketch, box: QRectF, problem: Tour, tour: Array, crowd: Array) -> None:
    painter, theme, pixels = sketch.painter, sketch.theme, Map(problem, box).pixels
    _draw_edges(sketch, pixels, crowd)
    thinning = min(1, (150 / len(pixels)) ** 0.4)
    painter.setPen(line_pen(Mark("", _ROUTE.role, "line", max(1, _ROUTE.size * thinning)), theme))
    ends = pixels[np.column_stack((tour, np.roll(tour, -1)))]
    _draw_lines(painter, ends)
    size = max(3, round(_CITY.size * min(1, (60 / len(pixels)) ** 0.35)))
    stamp(painter, Mark("", _CITY.role, "circle", size), theme, pixels.tolist())
    if len(pixels) <= _LABELLED and box.width() > 300:
        names = problem.labels or map(str, problem.item_numbers())
        for (x, y), name in zip(pixels.tolist(), names, strict=True):
            sketch.text(
                QRectF(x + 5, y - 15, max(20, box.right() - x - 5), 14), name, 11, LEFT, "muted"
            )


def _draw_edges(sketch: Sketch, pixels: Array, crowd: Array) -> None:
    count, following = len(pixels), np.roll(crowd, -1, axis=1)
    codes = np.minimum(crowd, following) * np.intp(count) + np.maximum(crowd, following)
    codes, uses = np.unique(codes, return_counts=True)
    common = np.argsort(-uses, kind="stable")[: max(_EDGES, 2 * count)]
    ends = pixels[np.column_stack(np.divmod(codes[common], count))]
    depths = np.ceil(5 * np.sqrt(uses[common] / max(1, len(crowd))))
    for depth in np.unique(depths).tolist():
        sketch.painter.setPen(QPen(sketch.theme.tint("population", 0.04 + 0.026 * depth**2), 1))
        _draw_lines(sketch.painter, ends[depths == depth])


def _draw_lines(painter: QPainter, ends: Array) -> None:
    painter.save()
    if np.abs(np.diff(ends, axis=1)).sum() > _INK:  # a tangle: smooth lines would take too long
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(painter.pen().color(), 1))
    painter.drawLines(*primitives(QLineF, ends.reshape(-1, 4)))
    painter.restore()
