"""A programme's speeds, and the heart rate that they lead to."""

import numpy as np
from PySide6.QtCore import QPointF

from engine.problems.programme import Programme
from gui.frame import Frame
from gui.theme import SHADE, Mark
from gui.views.canvas import Canvas
from gui.views.legend import remark
from gui.views.running.base import OTHERS, SPEED, OfRunner, Pulse, shade

_ZONE = Mark("Zone", "optimum", "shade", 13)
_TARGET = Mark("Target", "ink", "dots", 2)
_CEILING = Mark("Ceiling", "error", "dashes", 2)


class PlanView(OfRunner, Pulse[Frame]):
    name = "plan"
    title = "Plan"
    needs = "This shows a running programme."
    beside = "landscape"
    subject = Programme

    def refresh(self) -> None:
        problem: Programme = self.problem
        self._curves = problem.rates(self.solutions)
        self._is_safe = self._curves[0].max() <= problem.limit
        rates = (problem.rest, max(problem.limit, problem.zone[1]) + 8)
        self.frame_axes((0, problem.duration), rates, problem.speeds[1], None)
        own = [self.own_line, SPEED]
        if not self._is_safe:
            is_best = self.frame.selected is None
            own = remark("No plan is under it" if is_best else f"{own[0].label} crosses it")
        self.legend.set_marks([OTHERS, _TARGET, _ZONE, _CEILING, *own], self.theme)

    def draw_scenery(self, canvas: Canvas) -> None:
        self.draw_grid(canvas)
        shade(canvas, _ZONE.role, canvas.x_range, self.problem.zone, SHADE)
        canvas.level(_CEILING, self.problem.limit)

    def draw(self, canvas: Canvas) -> None:
        problem: Programme = self.problem
        self.draw_others(canvas, problem.minutes, self._curves[1:])
        if self._is_safe:
            self.draw_speeds(canvas, np.arange(problem.duration + 1), self.solution)
            self.draw_curve(canvas, self.own_line, problem.minutes, self._curves[0])
        canvas.line(_TARGET, canvas.pixels(problem.minutes, problem.target))

    def click(self, point: QPointF) -> None:
        self.picked.emit(None)
