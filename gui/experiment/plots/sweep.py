"""The outcome against one setting, with its confidence interval."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF

from engine.experiments.plan import Plan
from engine.population import Array
from engine.wording import shorten
from gui import theme as look
from gui.experiment.plots.base import (
    Across,
    ScaledChart,
    names_of,
    series_mark,
)
from gui.theme import Mark, Theme
from gui.views.axis import extremes, padded
from gui.views.canvas import Canvas
from gui.views.legend import remark

_CLAIM = Mark("", "best", "shade", 13)
_RIVALS = (Mark("", "muted", "dashes", 1.5), Mark("", "ink", "line", 1))
_NEAR = 20  # pixels


class Sweep(ScaledChart):
    name = "sweep"
    title = "Sweep"
    needs = "Vary a setting, or add some variants."

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.across = Across(self)
        self._series: list[tuple[Mark, list[int]]] = []
        self._rivals: list[tuple[Mark, int]] = []
        self._points: dict[int, Array] = {}  # where each cell was drawn

    @classmethod
    def fits(cls, plan: Plan) -> bool:
        return bool(plan.axes)

    def refresh(self) -> None:
        self.across.follow()
        report, axis, wanted = self.report, self.across.axis, set(self.frame.cells)
        rows = self.across.rows()
        shown = self.spaced([row for row in rows if wanted.intersection(row)]) or rows[:1]
        names, key = names_of(report.plan, [row[0] for row in shown], self.across.index)
        self._series = [(series_mark(i, names[i]), row) for i, row in enumerate(shown)]
        rivals = [place for place, cell in enumerate(report.plan.cells) if cell.place is None]
        self._rivals = [
            (mark.named(report.plan.cells[place].name), place)
            for mark, place in zip(_RIVALS, rivals, strict=False)
            if len(rivals) == len(_RIVALS)  # with several problems, they have no one level
        ]
        lines = [report.lines[cell] for _, cells in self._series for cell in cells]
        means = [report.lines[cell] for _, cell in self._rivals]
        values = [(line, line.estimate) for line in lines] + [(m, m.estimate[0]) for m in means]
        is_rate = report.outcome == "success"
        self.rescale(report.outcome_label, report.outcome == "best", [*values])
        self.log_switch.setVisible(not is_rate)
        self.y_axis.powers = self.scale.is_logarithmic and not is_rate
        self.y_axis.named = {step / 4: f"{step / 4:.0%}" for step in range(5 * is_rate)}

        places = self._places()
        room = max(6, 100 // len(places))
        self.x_axis.named = {x: shorten(t, room) for x, t in zip(places, axis.texts, strict=True)}
        x = padded(*extremes(places), 0.05, 0.05) if axis.numbers else (-0.5, len(places) - 0.5)
        what = "Rate" if is_rate else "Mean"
        marks = [
            Mark(f"{what}, with its 95% interval", "ink", "bar", 13),
            *remark(key and f"{key}:"),
        ]
        keys = [mark if axis.numbers else _dot(mark, i) for i, (mark, _) in enumerate(self._series)]
        marks += [mark for mark in (*keys, *(mark for mark, _ in self._rivals)) if mark.label]
        marks += remark("The rivals are in the table" * (len(rivals) > len(self._rivals)))
        marks += [] if is_rate else self.scale.marks
        marks += [_CLAIM.named(claim.text)] if (claim := self._claim()) else []
        label = axis.label + " (logarithmic)" * axis.is_logarithmic
        y = (-0.05, 1.05) if is_rate else self.scale.span
        y_label = report.outcome_label if is_rate else self.scale.label
        self.show_axes(label, x, y_label, y, marks + self.left_out(len(shown), len(rows)))

    def draw_scenery(self, canvas: Canvas) -> None:
        if claim := self._claim():
            corners = canvas.pixels(self._along([claim.low, claim.high]), canvas.y_range[::-1])
            canvas.blocks(_CLAIM.role, corners[:1], corners[1:], look.SHADE)
        self.draw_grid(canvas)
        if self.report.outcome != "success":
            canvas.level(look.OPTIMUM_LINE, self.scale.optimum)
        for mark, cell in self._rivals:
            canvas.level(mark, self._heights(cell)[0])
        self._points, places = {}, np.array(self._places())
        spread = min(5.0, 30 / len(self._series)) if self.across.axis.numbers else 12
        for index, (mark, cells) in enumerate(self._series):
            heights = np.array([self._heights(cell) for cell in cells])
            points = canvas.pixels(places[:, None], heights)  # (cells, mean or either end, 2)
            points[..., 0] += spread * (index - (len(self._series) - 1) / 2)
            if self.across.axis.numbers:
                canvas.line(mark, points[places.argsort(), 0])
            canvas.blocks(mark.role, points[:, 1] - (1, 0), points[:, 2] + (1, 0))
            ends = points[:, 1:].reshape(-1, 2)
            canvas.blocks(mark.role, ends - (4, 1), np.add(ends, (4, 1)))
            canvas.marks(_dot(mark, index, 11 if len(cells) < 60 else 5), points[:, 0])
            self._points |= zip(cells, points[:, 0], strict=True)
        for cell in self._points.keys() & set(self.frame.chosen):
            canvas.marks(Mark("", "ink", "ring", 17), self._points[cell])

    def click(self, point: QPointF) -> None:
        distances = {cell: np.hypot(*(at - point.toTuple())) for cell, at in self._points.items()}
        near = [cell for cell, distance in distances.items() if distance < _NEAR]
        self.picked.emit(min(near, key=distances.__getitem__, default=None))

    def _heights(self, cell: int) -> Array:
        line = self.report.lines[cell]
        is_rate = self.report.outcome == "success"
        return np.array(line.estimate) if is_rate else self.scale.place(line, line.estimate)

    def _places(self) -> list[float]:
        axis = self.across.axis
        return self._along(axis.numbers or range(len(axis.values))).tolist()

    def _along(self, values: Any) -> Array:
        values = np.array(values, float)
        return np.log10(values.clip(1e-300)) if self.across.axis.is_logarithmic else values

    def _claim(self) -> Any:
        design, axis = self.report.plan.design, self.across.axis
        return design.claim if axis.numbers and axis.key == next(iter(design.vary), "") else None


def _dot(mark: Mark, index: int, size: int = 11) -> Mark:
    """Hollow, once the colours have come round again."""
    return Mark(mark.label, mark.role, "circle" if index < look.SERIES else "ring", size)
