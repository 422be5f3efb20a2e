"""The best tree's errors over time, and the trees' sizes."""

from typing import Any, ClassVar

import numpy as np
from PySide6.QtCore import QPointF

from engine.analysis.growth import Growth, growth
from engine.population import Array
from engine.problems.supervised import Supervised
from engine.progress import Progress
from gui import theme as look
from gui.frame import Frame
from gui.theme import Mark, Theme
from gui.views.axis import Span, padded
from gui.views.canvas import Canvas
from gui.views.curves import horizon
from gui.views.inquiry import Inquiry
from gui.views.plot import Plot
from gui.views.trees.base import OfTrees


class _OverTime(OfTrees, Plot):
    beside = "convergence"
    marks: ClassVar[tuple[Mark, ...]]

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.inquiry: Inquiry = Inquiry(self, lambda frame: frame.head.number, _study)
        self.found: Growth | None = None
        self.x_axis.whole = True
        self._level: tuple[Mark, float]

    def values(self, found: Growth) -> Array:
        raise NotImplementedError

    def shown_marks(self) -> tuple[Mark, ...]:
        return self.marks

    def scale(self) -> tuple[str, Span, tuple[Mark, float]]:
        """The vertical axis, and a level to measure the curves against."""
        raise NotImplementedError

    def refresh(self) -> None:
        self.found, end = self.inquiry.findings(), horizon(self.frame.head)
        label, span, self._level = self.scale()
        self.set_axes("Generation", (-0.012 * end, 1.012 * end), label, span)
        self.legend.set_marks([*self.shown_marks(), self._level[0]], self.theme)

    def draw(self, canvas: Canvas) -> None:
        canvas.level(*self._level)
        if self.found:
            for mark, values in zip(self.marks, self.values(self.found).T, strict=True):
                canvas.line(mark, canvas.pixels(self.found.numbers, values))
        if self.frame.is_past:
            canvas.line(look.NOW_LINE, canvas.pixels(self.frame.snapshot.number, canvas.y_range))

    def click(self, point: QPointF) -> None:
        self.sought.emit(max(0, round(self.x_at(point))), None)


class Errors(_OverTime):
    name = "errors"
    title = "Training and test"
    needs = "This shows a run that learns from a table."
    subject = Supervised
    marks = (
        Mark("Best, on training rows", "population", "line", 3),
        Mark("On test rows", "flip", "dashes", 2.2),
    )

    def values(self, found: Growth) -> Array:
        return found.errors

    def shown_marks(self) -> tuple[Mark, ...]:
        return self.marks if len(self.problem.study.parts["test"]) else self.marks[:1]

    def scale(self) -> tuple[str, Span, tuple[Mark, float]]:
        problem: Supervised = self.problem
        training, test = problem.errors_of(None).values()
        baseline = training if np.isnan(test) else test
        name = "Commonest class" if problem.is_stratified else "A constant"
        level = Mark(
            f"{name}, on {'training' if np.isnan(test) else 'test'} rows", "muted", "dots", 2
        )
        return (
            problem.error_name.capitalize(),
            padded(0, 1.1 * max(baseline, training)),
            (level, baseline),
        )


class Sizes(_OverTime):
    name = "sizes"
    title = "Tree size"
    marks = (look.BEST_LINE, look.MEAN_LINE, look.WORST_LINE.named("Largest"))

    def values(self, found: Growth) -> Array:
        return found.sizes

    def scale(self) -> tuple[str, Span, tuple[Mark, float]]:
        cap = self.frame.snapshot.setup.genome.length
        self.y_axis.whole = True
        return "Nodes", padded(0, cap, below=0.02), (Mark("Limit", "muted", "dots", 2), cap)


def _study(frame: Frame, question: object, earlier: Growth | None, progress: Progress) -> Growth:
    return growth(frame.head, earlier, progress)
