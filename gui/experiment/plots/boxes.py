"""A box plot for each combination, over a dot for each of its runs."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt

from engine.experiments.report import Line
from engine.population import Array
from engine.wording import shorten
from gui import theme as look
from gui.experiment.plots.base import (
    LABEL_CHARACTERS,
    Exhibit,
    ScaledChart,
    names_of,
)
from gui.theme import Mark, Theme
from gui.views.canvas import Canvas
from gui.views.legend import remark
from gui.views.sketch import Sketch

_MOST_BOXES, _MOST_DOTS, _MOST_CIRCLES = 100, 300, 1500
_GOLDEN = 0.6180339887  # spreads the dots evenly, whatever their number
_NEAR = 12  # pixels

_RUN = Mark("A run", "population", "circle", 7)
_MEDIAN = Mark("Median", "ink", "bar", 15)


class Boxes(ScaledChart):
    name = "boxes"
    title = "Box plots"

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self._cells: list[int] = []
        self._dots: dict[int, Array] = {}  # where each cell's runs were drawn

    def make_graph(self) -> None:
        super().make_graph()
        self.graph.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    @classmethod
    def page_size(cls, frame: Exhibit) -> QSize:
        return QSize(672, min(1100, max(300, 100 + 26 * len(frame.cells))))

    def refresh(self) -> None:
        report = self.report
        self._cells = list(self.frame.cells[:_MOST_BOXES])
        lines = [report.lines[cell] for cell in self._cells]
        is_fitness = report.outcome in ("best", "success")
        self.rescale(report.quantity, is_fitness, [(line, _five(line)) for line in lines])
        self.x_axis.powers = self.scale.is_logarithmic
        names, key = names_of(report.plan, self._cells)
        self.y_axis.named = {-row: shorten(x, LABEL_CHARACTERS) for row, x in enumerate(names)}
        is_sample = any(line.runs > _MOST_DOTS for line in lines)
        run = f"One of the first {_MOST_DOTS} runs" if is_sample else _RUN.label
        marks = [
            _RUN.named(run if self.printing else f"{run} (click to open it)"),
            *(_MEDIAN, look.USUAL_BAND, look.WORST_LINE.named("Range"), *self.scale.marks),
            *remark(key and f"Rows: {key}"),
            *self.left_out(len(lines), len(self.frame.cells)),
        ]
        self.show_axes(self.scale.label, self.scale.span, "", (0.4 - len(lines), 0.6), marks)

    def draw_scenery(self, canvas: Canvas) -> None:
        for x in self.x_axis.ticks(self.box.width()):
            corners = canvas.pixels(x, canvas.y_range).round()
            canvas.blocks("grid", corners[1:], np.add(corners[:1], (1, 0)))
        canvas.line(look.OPTIMUM_LINE, canvas.pixels(self.scale.optimum, canvas.y_range))
        pitch = canvas.height / (canvas.y_range[1] - canvas.y_range[0])
        half, sketch = min(24, 0.36 * pitch), Sketch(canvas.painter, self.theme)
        dots = sum(min(_MOST_DOTS, self.report.lines[cell].runs) for cell in self._cells)
        self._dots = {}
        for row, cell in enumerate(self._cells):
            line = self.report.lines[cell]
            if not line.summary.valid:
                continue
            five = canvas.pixels(self.scale.place(line, _five(line)), -row)
            (least, lower, median, upper, most), y = five[:, 0].tolist(), five[0, 1]
            sketch.line(QPointF(least, y), QPointF(most, y), look.WORST_LINE.role)
            box = QRectF(lower, y - half, upper - lower, 2 * half).normalized()
            edge = "ink" if self.frame.chosen == (cell,) else look.USUAL_BAND.role
            sketch.box(box, self.theme.tint(look.USUAL_BAND.role, look.SHADE), edge, radius=0)
            points = canvas.pixels(self.scale.place(line, line.values[:_MOST_DOTS]), -row)
            points[:, 1] += (np.arange(len(points)) * _GOLDEN % 1 - 0.5) * 1.6 * half
            self._dots[cell] = points
            if dots > _MOST_CIRCLES or pitch < 16:
                canvas.specks(_RUN, points, 3)
            else:
                canvas.marks(_RUN, points)
            sketch.line(QPointF(median, y - half), QPointF(median, y + half), _MEDIAN.role, 2.5)

    def click(self, point: QPointF) -> None:
        nearest = [
            (distances.min(), cell, int(distances.argmin()))
            for cell, dots in self._dots.items()
            for distances in [np.nan_to_num(np.hypot(*(dots - point.toTuple()).T), nan=np.inf)]
        ]
        if nearest and (hit := min(nearest))[0] < _NEAR:
            self.sought.emit(hit[1], int(self.report.lines[hit[1]].trials.records["run"][hit[2]]))


def _five(line: Line) -> tuple[float, ...]:
    each = line.summary
    return each.least, each.lower_quartile, each.median, each.upper_quartile, each.most
