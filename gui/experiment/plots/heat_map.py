"""The mean outcome over two settings, or over one and all the rest."""

from collections import defaultdict
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize

from engine.experiments.plan import Plan
from engine.experiments.report import COUNTS
from engine.wording import apart, shorten
from gui.experiment.plots.base import LABEL_CHARACTERS, Across, Chart, Exhibit, names_of
from gui.theme import Mark, Theme
from gui.views.axis import extremes
from gui.views.canvas import Canvas
from gui.views.legend import remark
from gui.views.sketch import Sketch

_SHADES = 32


class HeatMap(Chart):
    name = "heat-map"
    title = "Heat map"
    needs = "Vary two settings."

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.across = Across(self)
        self._rows: list[list[int]] = []

    @classmethod
    def fits(cls, plan: Plan) -> bool:
        return len(plan.axes) > 1

    @classmethod
    def page_size(cls, frame: Exhibit) -> QSize:
        plan = frame.report.plan
        rows = len(plan.cells) // min(len(axis.values) for axis in plan.axes)
        return QSize(672, min(900, max(400, 100 + 18 * rows)))

    def refresh(self) -> None:
        self.across.follow()
        axis, self._rows, report, y_label = self.across.axis, self.across.rows(), self.report, ""
        names, key = names_of(report.plan, [row[0] for row in self._rows], self.across.index)
        if len(report.plan.axes) == 2:
            other = report.plan.axes[1 - self.across.index]
            names, y_label = other.texts, other.label
        room = max(6, 80 // len(axis.texts))
        self.x_axis.named = {x: shorten(text, room) for x, text in enumerate(axis.texts)}
        self.y_axis.named = {y: shorten(text, LABEL_CHARACTERS) for y, text in enumerate(names)}
        what = "Success rate" if report.outcome == "success" else f"Mean {report.quantity.lower()}"
        words = ("lower", "higher") if report.outcome == "success" else ("worse", "better")
        if report.outcome in COUNTS:
            words = ("fewer", "more")
        is_mixed = len({id(cell.settings.problem) for cell in report.plan.cells}) > 1
        marks = [
            Mark(f"{what}: {words[0]}", "zero", "block", 13),
            Mark(words[1] + ", within each problem" * is_mixed, "population", "block", 13),
            *remark(key and f"Rows: {key}"),
        ]
        x, y = ((-0.5, count - 0.5) for count in (len(axis.texts), len(names)))
        self.show_axes(axis.label, x, y_label, y, marks)

    def draw_scenery(self, canvas: Canvas) -> None:
        sketch, depths = Sketch(canvas.painter, self.theme), self._depths()
        means = [self.report.lines[cell].estimate[0] for cell in depths]
        if self.report.outcome == "success":
            texts = dict(zip(depths, (f"{mean:.0%}" for mean in means), strict=True))
        else:
            texts = dict(zip(depths, _figures(means), strict=True))
        for y, cells in enumerate(self._rows):
            edges = canvas.pixels(np.arange(len(cells) + 1) - 0.5, [[y + 0.5], [y - 0.5]]).tolist()
            for x, cell in enumerate(cells):
                if cell not in depths:
                    continue
                box = QRectF(QPointF(*edges[0][x]), QPointF(*edges[1][x + 1]))
                gap = 1.0 if min(box.width(), box.height()) > 8 else -0.2
                box.adjust(gap, gap, -gap, -gap)
                color = self.theme.between("zero", "population", depths[cell])
                canvas.painter.fillRect(box, color)
                if box.height() > 12 and box.width() > 6.5 * len(texts[cell]):
                    role = "paper" if depths[cell] > 0.65 else "ink"
                    sketch.text(box, texts[cell], min(14, box.height() - 1), role=role)
                if cell in self.frame.chosen:
                    sketch.box(box, edge="ink", radius=0)

    def click(self, point: QPointF) -> None:
        x, y = round(self.x_at(point)), round(self.y_at(point))
        is_inside = 0 <= y < len(self._rows) and 0 <= x < len(self._rows[y])
        self.picked.emit(self._rows[y][x] if is_inside else None)

    def _depths(self) -> dict[int, float]:
        """For each cell that has an outcome: from 0 to 1, among those of its problem."""
        merits: dict[int, dict[int, float]] = defaultdict(dict)
        for cell in (cell for row in self._rows for cell in row):
            line = self.report.lines[cell]
            if np.isfinite(mean := line.estimate[0]):
                rises = line.rises or line.outcome in ("success", *COUNTS)
                merits[id(line.cell.settings.problem)][cell] = mean / 2 if rises else -mean / 2
        depths = {}
        for group in merits.values():
            low, high = extremes(list(group.values()))
            for cell, merit in group.items():
                share = (merit - low) / (high - low) if high > low else 0.5
                depths[cell] = round(share * _SHADES) / _SHADES
        return depths


def _figures(means: list[float]) -> list[str]:
    """With enough digits to tell the highest from the lowest, and two more."""
    if not means:
        return []
    coarse = apart(*extremes(means), digits=1)
    digits = max(len(text.split("e")[0].lstrip("-0.").replace(".", "")) for text in coarse)
    return [apart(mean, digits=min(8, max(3, digits + 2)))[0] for mean in means]
