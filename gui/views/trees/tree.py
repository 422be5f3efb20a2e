"""The tree itself: drawn, and written out."""

from html import escape
from math import sqrt
from typing import Any

from PySide6.QtCore import QPointF, QSize

from engine.files.models import model_text
from engine.problems.regression import Regression
from engine.wording import counted
from gui.frame import Frame
from gui.theme import Mark, Theme
from gui.views.base import TextView
from gui.views.canvas import Canvas
from gui.views.legend import remark
from gui.views.plot import Plot
from gui.views.sketch import Sketch
from gui.views.trees.base import OfTrees
from gui.views.trees.drawing import Drawing


class TreeView(OfTrees, Plot):
    name = "tree"
    title = "Tree"
    beside = "landscape"

    drawing: Drawing

    def make_graph(self) -> None:
        super().make_graph()
        for axis in (self.x_axis, self.y_axis):
            axis.hide()
        self.graph.plotItem.layout.setContentsMargins(6, 2, 6, 4)
        self.graph.setToolTip("The wheel zooms, and dragging moves it; E gives it all the room")

    @classmethod
    def page_size(cls, frame: Frame) -> QSize:
        """Large enough to keep its type at full size."""
        problem: Any = frame.snapshot.setup.problem
        drawing = Drawing(problem.nested(frame.chromosome))
        return QSize(
            min(3000, max(672, round(drawing.width) + 30)),
            max(260, round(1.25 * drawing.height) + 40),
        )

    def refresh(self) -> None:
        self.drawing = Drawing(self.problem.nested(self.chromosome))
        size, depth = len(self.drawing.branches), max(self.drawing.levels)
        marks: list[Mark] = remark(f"{self.who}: {counted(size, 'node')}, depth {depth}")
        if any(
            each.children and each.symbol.label.startswith("if") for each in self.drawing.branches
        ):
            marks += remark("An if takes its last branch when its test fails")
        if isinstance(self.problem, Regression):
            marks += remark(self.problem.scaling_of(self.chromosome))
        self.legend.set_marks(marks, self.theme)
        self.set_axes("", (0, 1), "", (0, 1), self.identity)

    def draw_scenery(self, canvas: Canvas) -> None:
        box = canvas.unit_square()
        zoom = sqrt(box.width() * box.height() / (canvas.width * canvas.height))
        sketch = Sketch(canvas.painter, self.theme)
        self.drawing.draw(sketch, box.adjusted(2, 2, -2, -2), self.drawing.class_roles(), zoom=zoom)

    def draw(self, canvas: Canvas) -> None:
        """It is all scenery, since the best so far seldom changes."""

    def click(self, point: QPointF) -> None:
        self.picked.emit(None)


class Model(OfTrees, TextView):
    name = "model"
    title = "Result"

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self._shown: object = None

    def refresh(self) -> None:
        snapshot = self.frame.snapshot
        if (wanted := (self.frame.run, snapshot.champion.tobytes(), self.theme)) != self._shown:
            self._shown, size = wanted, round(14 * self.theme.zoom)
            text = escape(model_text(snapshot))
            self.show_html(f'<div style="white-space: pre-wrap; font-size: {size}px">{text}</div>')
