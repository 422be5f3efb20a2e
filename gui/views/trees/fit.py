"""A formula's predictions, beside the data."""

from typing import Any

import numpy as np

from engine.population import Array
from engine.problems.regression import Regression
from engine.wording import shorten
from gui import theme as look
from gui.theme import Theme
from gui.views.axis import extremes, padded
from gui.views.canvas import Canvas
from gui.views.plot import Plot
from gui.views.trees.base import TEST, TRAINING, OfTrees, some

_STEPS = 500


class Fit(OfTrees, Plot):
    """The curve over the data, if the tree reads one column; or else predicted against actual."""

    name = "fit"
    title = "Fit"
    needs = "This shows a run that evolves a formula."
    subject = Regression

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self._against = self.add_switch(
            "against", "Predicted against actual", "Even if there could be a curve"
        )
        self._points: dict[str, tuple[Array, Array]] = {}
        self._line: tuple[Array, Array]
        self._made: object = None

    def refresh(self) -> None:
        if (wanted := (self.identity, self.choices["against"])) != self._made:
            self._made = wanted
            self._work_out()
        self.set_axes(*self._axes, wanted)
        self.legend.set_marks(self._marks, self.theme)

    def _work_out(self) -> None:
        problem: Regression = self.problem
        study, chromosome = problem.study, self.chromosome
        used = problem.inputs_of(chromosome) or [0]
        only = (
            study.inputs[used[0]] if len(used) == 1 and study.inputs[used[0]].is_numeric else None
        )
        self._against.setVisible(only is not None)
        only, target = None if self.choices["against"] else only, shorten(study.target.name, 30)
        self._points = {}
        for part, rows in study.parts.items():
            shown, machine = some(len(rows)), problem.machine(part)
            x, y = problem.actual(part), problem.predict(chromosome, machine)
            x, y = (machine.columns[only.place], x) if only else (x, y)
            self._points[part] = x[shown], y[shown]
        xs = np.concatenate([x for x, _ in self._points.values()])
        actual = np.concatenate([problem.actual(part) for part in study.parts])
        self.y_axis.powers = problem.is_relative and actual.min() > 0
        self.x_axis.powers = self.y_axis.powers and xs.min() > 0
        line = (np.geomspace if self.x_axis.powers else np.linspace)(xs.min(), xs.max(), _STEPS)
        self._line = line, line
        if only:
            columns = [line if each is only else each.as_usual(_STEPS) for each in study.inputs]
            self._line = line, problem.predict(chromosome, problem.machine_for(columns))
        x_span, y_span = (padded(*extremes(each)) for each in self._placed(xs, actual))
        labels = (
            (shorten(only.column.name, 40), target) if only else (f"Actual {target}", "Predicted")
        )
        self._axes = (labels[0], x_span, labels[1], y_span)
        self._curve = look.BEST_LINE.named(self.who) if only else look.WORST_LINE.named("Exact")
        self._marks = [self._curve, TRAINING, *[TEST] * bool(len(study.parts["test"]))]

    @np.errstate(all="ignore")
    def _placed(self, x: Array, y: Array) -> tuple[Array, Array]:
        return np.log10(x) if self.x_axis.powers else x, np.log10(y) if self.y_axis.powers else y

    def draw_scenery(self, canvas: Canvas) -> None:
        self.draw_grid(canvas)
        canvas.line(self._curve, canvas.pixels(*self._placed(*self._line)))
        for mark, points in zip((TRAINING, TEST), self._points.values(), strict=True):
            size = 10 if len(self._points["training"][0]) < 60 else 6
            canvas.marks(
                look.Mark("", mark.role, mark.shape, size), canvas.pixels(*self._placed(*points))
            )

    def draw(self, canvas: Canvas) -> None:
        """It is all scenery."""
