"""A population's curves closing in on a measured heart rate, and what they leave unexplained."""

from typing import ClassVar

import numpy as np
from PySide6.QtCore import QPointF

from engine.problems.heart_rate import HeartRateFit
from gui.frame import Frame
from gui.theme import Mark
from gui.views.axis import round_up
from gui.views.canvas import Canvas
from gui.views.plot import Plot
from gui.views.running.base import (
    MEASURED,
    OTHERS,
    SPEED,
    TIME,
    OfRunner,
    Pulse,
    draw_readings,
    shade,
)

_FLAT = Mark("Flat line", "terrain", "dashes", 1.5)
_HELD_OUT = Mark("Held out", "terrain", "shade", 13)


class OfFit(OfRunner):
    subject = HeartRateFit
    needs: ClassVar[str] = "This shows a heart-rate fit."

    @property
    def span(self) -> tuple[float, float]:
        first, last = self.problem.run.time[[0, -1]] / 60
        return first, last

    @property
    def held_out_key(self) -> list[Mark]:
        return [_HELD_OUT] * bool(self.problem.test)

    def draw_held_out(self, canvas: Canvas) -> None:
        first, last = self.span
        held_out = (last - self.problem.test * (last - first), last)
        shade(canvas, _HELD_OUT.role, held_out, canvas.y_range, 0.15)


class HeartRate(OfFit, Pulse[Frame]):
    name = "heart-rate"
    title = "Heart rate"
    beside = "landscape"

    def refresh(self) -> None:
        run = self.problem.run
        self._curves = self.problem.heart.courses(self.solutions, run).T
        rates = run.readings[1]
        highest = np.fmin(np.fmax(self._curves[0].max(), rates.max()), rates.max() + 40)
        self.frame_axes(
            self.span, (rates.min() - 5, 10 * np.ceil(highest / 10)), run.speed.max(), None
        )
        marks = [MEASURED, self.own_line, OTHERS, _FLAT, SPEED, *self.held_out_key]
        self.legend.set_marks(marks, self.theme)

    def draw_scenery(self, canvas: Canvas) -> None:
        self.draw_grid(canvas)
        self.draw_held_out(canvas)
        self.draw_run(canvas, self.problem.run)
        canvas.level(_FLAT, self.problem.flat)

    def draw(self, canvas: Canvas) -> None:
        minutes = self.problem.run.moments / 60
        self.draw_others(canvas, minutes, self._curves[1:])
        self.draw_curve(canvas, self.own_line, minutes, self._curves[0])
        draw_readings(canvas, MEASURED, *self.problem.run.readings)

    def click(self, point: QPointF) -> None:
        self.picked.emit(None)


class Residuals(OfFit, Plot):
    name = "residuals"
    title = "Residuals"
    beside = "convergence"

    def refresh(self) -> None:
        self._residuals = self.problem.course(self.solution)
        largest = np.nan_to_num(np.abs(self._residuals), nan=1).max().clip(1, 1e6)
        step, (first, last) = round_up(largest / 4), self.span
        reach, room = step * np.ceil(1.05 * largest / step), 0.01 * (last - first)
        self.set_axes(TIME, (first - room, last + room), "Residual (bpm)", (-reach, reach))
        marks = [MEASURED.named("Measured less predicted"), self.own_line, *self.held_out_key]
        self.legend.set_marks(marks, self.theme)

    def draw(self, canvas: Canvas) -> None:
        self.draw_held_out(canvas)
        canvas.level(self.own_line, 0)
        draw_readings(canvas, MEASURED, self.problem.run.readings[0], self._residuals)
