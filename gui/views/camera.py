"""A box in three dimensions, seen from an angle: its walls, the ground in it, and its axes.

The box runs from -1 to 1 across its floor, and from 0 to 1 upwards. There is no perspective.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import cos, radians, sin, sqrt

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetricsF, QPainter, QPen

from engine.population import Array
from engine.wording import apart
from gui.theme import PLOT_TEXT_SIZE, TEXT_SIZE, Theme, figures, font
from gui.views.axis import HUGE, multiples, round_up
from gui.views.sketch import Sketch

TINTS = _SHADES = 48  # colours from poor to good, and from unlit to lit
_WIRES = 20  # along each side of the ground
_HEIGHT = 1.15  # of the box, whose floor is 2 across
_STRETCH = 1.8  # how much wider than true it may be drawn, to fill a wide view
_LINE = 16  # pixels, for a line of text


@dataclass
class Scale:
    """The values that one edge of the box stands for."""

    label: str
    low: float
    high: float

    def __post_init__(self) -> None:
        low, high = (max(-HUGE, min(float(end), HUGE)) for end in (self.low, self.high))
        room = 0 if high - low > 1e-11 * abs(high) + 1e-290 else max(1, abs(high))
        self.low, self.high = low - room, high + room

    def share(self, values: ArrayLike) -> Array:
        """From 0 to 1. Whatever is off the scale is at its end."""
        return (np.clip(values, self.low, self.high) - self.low) / (self.high - self.low)

    def ticks(self, most: float) -> list[tuple[float, str]]:
        """Round values: the share and the text of each."""
        step = round_up((self.high - self.low) / max(most, 1))
        while len(values := multiples(step, self.low, self.high)) < 2:  # one gives no scale
            step = round_up(step / 3)
        texts = [text.replace("-", "−") for text in apart(*values, digits=4)]
        return list(zip(self.share(values).tolist(), texts, strict=True))

    def text_width(self) -> float:
        metrics = QFontMetricsF(figures())
        return max(metrics.horizontalAdvance(text) for _, text in self.ticks(6))


class Camera:
    def __init__(self, angle: Sequence[float], area: QRectF, scales: Sequence[Scale]) -> None:
        """It is turned about the upright and tilted down from the level, in degrees."""
        self._area, self._scales = area, scales
        turn, tilt = map(radians, angle)
        right, near = np.array([cos(turn), sin(turn), 0]), np.array([sin(turn), -cos(turn), 0])
        up = np.array([0, 0, _HEIGHT * cos(tilt)]) - near * sin(tilt)
        self._eye = near * cos(tilt) + (0, 0, sin(tilt) / _HEIGHT)  # the way to it, from anywhere
        self._lamp = 0.35 * near - 0.55 * right + (0, 0, 0.76)  # over the viewer's left shoulder
        self._front = np.where(near[:2] > 0, 1, -1)  # the nearest corner of the floor

        # There is room for the floor's diagonal, so that the box keeps its size as it turns.
        side = 16 + max(scale.text_width() for scale in scales[:2])
        room = area.adjusted(max(side, 40 + scales[2].text_width()), 14, -side, -26)
        wide = max(1, room.width()) / sqrt(8)
        tall = max(1, room.height()) / (sqrt(8) * sin(tilt) + up[2])
        tall = min(tall, 1.15 * wide)
        self._matrix = np.column_stack((right * min(wide, _STRETCH * tall), -up * tall))
        self._origin = np.array([room.center().x(), room.center().y()]) - self._matrix[2] / 2
        self._ticks = [self._ticks_along(axis) for axis in range(3)]

    def pixels(self, points: ArrayLike) -> Array:
        """Points (..., 3) of the box as pixels (..., 2)."""
        return np.asarray(points) @ self._matrix + self._origin

    def _light(self, cells: Array) -> Array:
        """How well each cell (..., 4 corners, 3) is lit, from 0 to 1. An underside is dim."""
        normals = np.cross(cells[..., 2, :] - cells[..., 0, :], cells[..., 3, :] - cells[..., 1, :])
        normals *= np.sign(normals[..., 2:]) / (np.linalg.norm(normals, axis=-1)[..., None] + 1e-30)
        return (0.4 + 0.6 * normals @ self._lamp).clip(0, 1) * np.where(
            normals @ self._eye < 0, 0.7, 1
        )

    def hidden(self, points: Array, grid: Array) -> Array:
        """Which points (n, 3) are behind the ground, a grid (x, y, 3) that covers the floor."""
        if np.any(grid[0, 0, :2] == grid[-1, -1, :2]):  # equal bounds leave only a line
            return np.zeros(len(points), bool)
        last, rimmed = len(grid) - 1, np.pad(grid[..., 2], 1, constant_values=np.nan)

        def ground(x: Array, y: Array) -> Array:
            i, j = ((each * (last / 2) + (last / 2 + 1.5)).clip(0, last + 2) for each in (x, y))
            return rimmed.take(i.astype(np.int32) * (last + 3) + j.astype(np.int32))

        x, y, z = points.T.astype(np.float32, order="C")
        z = np.fmax(z, ground(x, y)) + 0.025  # neither noise nor coarse ground may bury a point
        steps = np.linspace(0.1, 1, 80 if len(points) < 1000 else 16) ** 2 * min(
            3, 1 / self._eye[2]
        )
        dx, dy, dz = np.outer(self._eye, steps).astype(np.float32)[..., None]  # towards the eye
        return (ground(x + dx, y + dy) > z + dz).any(axis=0)

    def draw_walls(self, sketch: Sketch) -> None:
        """The floor and the two far walls, ruled at the ticks."""
        x, y = self._front
        floor = [(x, y, 0), (-x, y, 0), (-x, -y, 0), (x, -y, 0)]
        sketch.polygon([QPointF(*corner) for corner in self.pixels(floor)], "ground")
        across, along, up = ([share for share, _ in ticks] for ticks in self._ticks)
        rules: list[list[tuple[float, ...]]] = []
        rules += [[(at, y, 0), (at, -y, 0), (at, -y, 1)] for at in 2 * np.array(across) - 1]
        rules += [[(x, at, 0), (-x, at, 0), (-x, at, 1)] for at in 2 * np.array(along) - 1]
        rules += [[(-x, y, at), (-x, -y, at), (x, -y, at)] for at in up]
        with sketch.faded(0.7):
            for start, bend, end in self.pixels(rules):
                sketch.line(QPointF(*start), QPointF(*bend))
                sketch.line(QPointF(*bend), QPointF(*end))

    def draw_ground(self, painter: QPainter, theme: Theme, grid: Array, tints: Array) -> None:
        """Strip by strip from the back, so that near hills cover far ones. NaN makes a hole."""
        grid, tints = (each[:: self._front[0], :: self._front[1]] for each in (grid, tints))
        if abs(self._eye[1]) > abs(self._eye[0]):  # strips lie across the line of sight
            grid, tints = grid.swapaxes(0, 1), tints.T
        cells = np.stack((grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]), axis=2)
        tints = (tints[:-1, :-1] + tints[1:, :-1] + tints[1:, 1:] + tints[:-1, 1:]) // 4
        shades = self._light(cells) * (_SHADES - 1)
        looks = np.nan_to_num(tints * _SHADES + shades.round(), nan=-1).astype(int).tolist()

        brushes, every = _brushes(theme), max(1, len(cells) // _WIRES)
        wire = theme.color("ink")
        wire.setAlphaF(0.2)
        polygon = pg.functions.create_qpolygonf(4)  # one for all the cells, filled in place
        corners = pg.functions.ndarray_from_qpolygonf(polygon)
        for row, strip in enumerate(self.pixels(cells)):
            painter.setPen(Qt.PenStyle.NoPen)
            for corners[:], look in zip(strip, looks[row], strict=True):
                if look >= 0:
                    painter.setBrush(brushes[look])
                    painter.drawPolygon(polygon)
            wires = [strip[::every, :2], strip[-1:, 2:]]
            wires += [strip[:, ::3]] * (row % every == 0) + [strip[:, 1:3]] * (
                row == len(cells) - 1
            )
            pieces = np.concatenate(wires).reshape(-1, 4)
            painter.setPen(
                QPen(wire, 0.9 if every > 2 else 0, c=Qt.PenCapStyle.FlatCap)
            )  # 0 is quick
            painter.drawLines([QLineF(*p) for p in pieces[~np.isnan(pieces).any(axis=1)].tolist()])

    def draw_axes(self, sketch: Sketch) -> None:
        taken: list[QRectF] = []

        def write(text: str, box: QRectF, size: int) -> None:
            spaced = box.adjusted(-9, 0, 9, 0)
            if self._area.contains(box) and not any(map(spaced.intersects, taken)):
                taken.append(box)
                sketch.text(box, text, size)

        for axis in (2, 0, 1):  # where two meet at a corner, the first keeps its label
            scale, (start, end, out) = self._scales[axis], self._edge(axis)
            sketch.line(QPointF(*start), QPointF(*end), "terrain")
            depth = 0.0
            for share, text in self._ticks[axis]:
                foot = start + share * (end - start)
                sketch.line(QPointF(*foot), QPointF(*foot + 4 * out), "terrain")
                box = _beside(foot + 7 * out, out, QFontMetricsF(figures()).horizontalAdvance(text))
                depth = max(depth, float(np.abs(out) @ (box.width(), _LINE)))
                write(text, box, TEXT_SIZE)
            middle = (start + end) / 2 + (depth + 11) * out
            width = QFontMetricsF(font(PLOT_TEXT_SIZE)).horizontalAdvance(scale.label) + 1
            if axis < 2:
                box = _beside(middle, out, min(width, 140))
                box.moveLeft(max(1, min(box.left(), self._area.right() - box.width() - 1)))
                box.moveBottom(min(box.bottom(), self._area.bottom() - 1))
                write(scale.label, box, PLOT_TEXT_SIZE)
            elif self._ticks[2]:
                sketch.painter.save()
                sketch.painter.translate(middle[0], max(middle[1], width / 2))
                sketch.painter.rotate(-90)
                sketch.text(QRectF(-width / 2, -_LINE, width, _LINE), scale.label, PLOT_TEXT_SIZE)
                sketch.painter.restore()

    def _edge(self, axis: int) -> tuple[Array, Array, Array]:
        """An axis's ends, and the way out. It is on the box's outline, so nothing covers it."""
        x, y = self._front
        left = (-x, y) if x * y < 0 else (x, -y)
        ends = [(-1, y, 0), (1, y, 0)], [(x, -1, 0), (x, 1, 0)], [(*left, 0), (*left, 1)]
        start, end = self.pixels(ends[axis])
        out = (end - start)[::-1] * (1, -1) / np.hypot(*end - start)
        return start, end, out * np.sign(out @ (start - self.pixels((0, 0, 0.5))))

    def _ticks_along(self, axis: int) -> list[tuple[float, str]]:
        start, end, _ = self._edge(axis)
        scale = self._scales[axis]
        most = max(np.abs(end - start) / (scale.text_width() + 20, 1.3 * _LINE))
        return scale.ticks(min(most, 6)) if most > 1 or axis < 2 else []


@cache
def _brushes(theme: Theme) -> list[QBrush]:
    """For each tint from poor to good, each shade from unlit to lit."""
    roles = ("poor", "good", "ink", "paper")
    poor, good, *ends = (np.array(theme.color(role).getRgb())[:3] for role in roles)
    shadow, glare = sorted(ends, key=np.sum)
    colors = np.linspace(poor, good, TINTS)[:, None]
    light = np.linspace(0, 1, _SHADES)[:, None]
    colors = colors + (glare - colors) * 0.36 * light**2 + (shadow - colors) * 0.55 * (1 - light)
    return [QBrush(QColor(*color)) for color in colors.astype(int).reshape(-1, 3).tolist()]


def _beside(point: Array, out: Array, width: float) -> QRectF:
    """The box for a line of text that lies just beyond a point."""
    half = np.array([width, _LINE]) / 2
    left, top = point + (2 * out).clip(-1, 1) * half - half
    return QRectF(left, top, width, _LINE)
