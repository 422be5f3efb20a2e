"""The ground that a population stands on: a curve, a heat map, or a bit problem's envelope."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from engine.analysis.landscape import affordable_points, section
from engine.encodings import bits
from engine.encodings.base import Genome
from engine.operators.stage import Setup
from engine.population import Array
from engine.problems.base import NumericProblem, OnesProblem, Optimum, Problem
from engine.problems.python import PythonFunction
from engine.wording import number
from gui.theme import GOOD, POOR, TERRAIN, Mark, Theme
from gui.views.axis import Span, padded
from gui.views.canvas import Canvas

_BANDS = 10


@dataclass
class Terrain:
    problem: Problem
    x_label: str
    y_label: str
    x_span: Span
    key: list[Mark]  # its entries in the legend

    def places(self, genome: Genome, genes: Array, fitness: Array) -> tuple[Array, Array]:
        """Where each individual is."""
        raise NotImplementedError

    def optima(self, optimum: Optimum) -> tuple[Any, Any]:
        return optimum.places[:, 0], optimum.fitness

    def y_span(self, fitness: Array) -> Span:
        raise NotImplementedError

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError


class Curve(Terrain):
    """Fitness against the one variable."""

    def __init__(self, problem: NumericProblem) -> None:
        ((name, self.bounds),) = problem.ranges().items()
        self.function = problem
        x_span = _framing(*self.bounds, 0.04)
        super().__init__(problem, name, problem.measure.capitalize(), x_span, [TERRAIN])
        heights = self._heights(*self.bounds, 2000)[1]
        self.low, self.high = _bulk(heights[~np.isnan(heights)])

    def _heights(self, low: float, high: float, count: int) -> tuple[Array, Array]:
        x = np.linspace(low, high, min(count, affordable_points(self.function)))
        return x, section(self.function, np.zeros(1), {0: x})

    def places(self, genome: Genome, genes: Array, fitness: Array) -> tuple[Array, Array]:
        return genome.decode(genes)[:, 0], fitness

    def y_span(self, fitness: Array) -> Span:
        heights = np.append(fitness, (self.low, self.high))
        return padded(np.fmin.reduce(heights), np.fmax.reduce(heights), 0.1, 0.14)

    def draw(self, canvas: Canvas) -> None:
        low, high = np.clip(canvas.x_range, *self.bounds)
        points = canvas.pixels(*self._heights(low, high, int(canvas.width)))
        _fill(
            canvas,
            points,
            np.array([[points[-1, 0], canvas.height], [points[0, 0], canvas.height]]),
        )
        canvas.line(TERRAIN, points)


class Envelope(Terrain):
    """Fitness against the number of ones, and how high and low it can be for each number."""

    def __init__(self, problem: OnesProblem) -> None:
        self.lowest, self.highest = problem.envelope()
        key = TERRAIN if np.array_equal(*problem.envelope()) else TERRAIN.named("Possible range")
        super().__init__(
            problem, "Number of ones", "Fitness", _framing(0, problem.bits, 0.05), [key]
        )

    def places(self, genome: Genome, genes: Array, fitness: Array) -> tuple[Array, Array]:
        return bits.ones_per_string(genes), fitness

    def y_span(self, fitness: Array) -> Span:
        return padded(self.lowest.min(), self.highest.max(), 0.1, 0.14)

    def draw(self, canvas: Canvas) -> None:
        ones = np.arange(len(self.lowest))
        upper, lower = canvas.pixels(ones, self.highest), canvas.pixels(ones, self.lowest)
        step = 1 + len(ones) // 2000
        _fill(canvas, upper[::step], lower[::step][::-1])
        canvas.line(TERRAIN, upper)
        canvas.line(TERRAIN, lower)


class HeatMap(Terrain):
    """Fitness over two variables, with any others held as they are at the point `through`."""

    def __init__(self, problem: NumericProblem, axes: tuple[int, int], through: Array, held: str):
        self.function, self.axes, self.through = problem, axes, through
        ranges = list(problem.ranges().items())
        (x_label, self.x_bounds), (y_label, self.y_bounds) = ranges[axes[0]], ranges[axes[1]]
        x, y = np.linspace(*self.x_bounds, 101), np.linspace(*self.y_bounds, 101)
        step = 1 + int(101 / np.sqrt(affordable_points(problem)))
        score = self._score(x[::step], y[::step])
        score = score[np.isfinite(score)]
        # Bands of equal area show the shape of a deep valley as well as that of a gentle hill.
        shares = np.linspace(0, 1, _BANDS + 1)
        levels = np.quantile(score, shares, method="nearest") if len(score) else shares * np.nan
        self.levels = np.unique(levels[1:-1])
        worst, best = (number(value, 3) for value in problem.fitness(levels[[1, -2]]))
        poorer, better = "≤≥" if problem.maximizes else "≥≤"
        key = [
            POOR.named(f"{problem.measure.capitalize()} {poorer} {worst}"),
            GOOD.named(f"{better} {best}{held}"),
        ]
        # The user's own code is only ever surveyed in one or two variables.
        self._is_blank = isinstance(problem, PythonFunction) and not len(score)
        key = key if len(score) else []
        super().__init__(problem, x_label, y_label, _framing(*self.x_bounds, 0.02), key)

    def _score(self, x: Array, y: Array) -> Array:
        varied = {self.axes[0]: x, self.axes[1]: y[:, None]}
        return self.function.score(section(self.function, self.through, varied))

    def places(self, genome: Genome, genes: Array, fitness: Array) -> tuple[Array, Array]:
        values = genome.decode(genes)
        return values[:, self.axes[0]], values[:, self.axes[1]]

    def optima(self, optimum: Optimum) -> tuple[Any, Any]:
        return optimum.places[:, self.axes[0]], optimum.places[:, self.axes[1]]

    def y_span(self, fitness: Array) -> Span:
        return _framing(*self.y_bounds, 0.04)

    def draw(self, canvas: Canvas) -> None:
        if self._is_blank:
            return
        x, y = (
            np.clip(canvas.x_range, *self.x_bounds),
            np.clip(canvas.y_range, *self.y_bounds)[::-1],
        )
        corner, opposite = canvas.pixels(x, y)
        size = (opposite - corner).clip(1)
        detail = (
            3 if canvas.exact else canvas.painter.device().devicePixelRatioF() * canvas.theme.zoom
        )
        affordable = affordable_points(self.function) * (10 if canvas.exact else 1)
        columns, rows = (size * min(detail, np.sqrt(affordable / size.prod()))).astype(int) + 2
        score = self._score(np.linspace(x[0], x[1], columns), np.linspace(y[0], y[1], rows))
        pixels = _shade(score, self.levels, canvas.theme, contours=columns > size[0] / 2)
        image = QImage(pixels.data, columns, rows, QImage.Format.Format_RGBX8888)
        canvas.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        canvas.painter.drawImage(QRectF(*corner, *size), image.copy())


def terrain_for(setup: Setup, axes: tuple[int, int], through: Array, whose: str) -> Terrain:
    """Past two variables it is a slice, through a point that is somebody's."""
    problem = setup.problem
    if isinstance(problem, OnesProblem):
        return Envelope(problem)
    assert isinstance(problem, NumericProblem)
    held = f", sliced at {whose}" if len(through) > 2 else ""
    return Curve(problem) if len(through) == 1 else HeatMap(problem, axes, through, held)


def _shade(score: Array, levels: Array, theme: Theme, contours: bool) -> Array:
    """Pixels (rows, columns, 4): a colour for each band, and a contour where bands meet."""
    poor, good, ink, paper, border = (
        np.array(theme.color(role).getRgb()) for role in ("poor", "good", "ink", "paper", "border")
    )
    colors = poor + (good - poor) * np.linspace(0, 1, len(levels) + 1)[:, None]
    palette = np.vstack((colors, 0.75 * colors + 0.25 * ink, paper, border)).astype(np.uint8)
    band = levels.searchsorted(score)
    edge = (np.diff(band, axis=0, append=band[-1:]) | np.diff(band, append=band[:, -1:])) != 0
    if contours and edge.mean() < 0.35:  # any denser, and they would be all that there is to see
        band[edge] += len(colors)
    rows, columns = np.nonzero(score == -np.inf)
    band[rows, columns] = np.where((rows + columns) % 8, -2, -1)  # hatched, where there is no value
    return palette.take(band, axis=0)


def _fill(canvas: Canvas, upper: Array, lower: Array) -> None:
    outline = np.nan_to_num(np.vstack((upper, lower)), nan=canvas.height)
    canvas.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # a line covers the edge
    canvas.painter.fillPath(pg.arrayToQPath(*outline.T), canvas.theme.color("ground"))


def _framing(low: float, high: float, margin: float) -> Span:
    room = margin * (high - low) if high - low > 1e-12 * abs(high) + 1e-290 else max(1, abs(high))
    return low - room, high + room


def _bulk(values: Array) -> Span:
    """The lowest and highest value, unless a pole such as that of 1/x would flatten all else."""
    if not len(values):
        return np.nan, np.nan
    low, high = map(float, np.quantile(values, [0.02, 0.98], method="nearest"))
    lowest, highest = float(values.min()), float(values.max())
    poles = 0 < 5 * (high - low) < highest - lowest
    return (low, high) if poles else (lowest, highest)
