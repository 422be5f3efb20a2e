"""What an evolved program does: its truth table, or its walk."""

from itertools import pairwise
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, QTimer
from PySide6.QtGui import QHideEvent

from engine.problems.ant import HEADINGS, SIDE, Ant, lay_trail
from engine.problems.logic import Logic
from engine.trees.language import nodes_of
from gui.frame import Frame
from gui.theme import Mark, Theme
from gui.views.diagram import Diagram
from gui.views.legend import remark
from gui.views.sketch import Sketch
from gui.views.trees.base import OfTrees
from gui.widgets import outlined

_RIGHT, _WRONG = Mark("Right", "one", "block", 13), Mark("Wrong", "flip", "block", 13)
_FOOD, _EATEN = Mark("Food", "optimum", "block", 13), Mark("Eaten", "one", "block", 13)
_PATH = Mark("Walk", "population", "line", 2)
_TICK = 40  # milliseconds for a step


class TruthTable(OfTrees, Diagram):
    """A square for each case: the first inputs count down the rows, and the rest across."""

    name = "cases"
    title = "Cases"
    needs = "This shows a run that evolves a Boolean function."
    subject = Logic
    least = (300, 190)
    most_scale = 1.2

    def refresh(self) -> None:
        self.wrong = self.problem.mistakes([nodes_of(self.chromosome)])[0]
        tally = f"{self.who}: {np.count_nonzero(~self.wrong):,} of {len(self.wrong):,}"
        self.legend.set_marks([*remark(tally), _RIGHT, _WRONG], self.theme)
        self.pad.update()

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        inputs = self.problem.inputs
        down = max(1, len(inputs) // 2 - 1)
        rows, columns = 2**down, 2 ** (len(inputs) - down)
        box = area.adjusted(10, 22, -10, -8)
        width, height = box.width() / columns, min(36, box.height() / rows)
        heading = f"Rows: {' '.join(inputs[:down])}. Columns: {' '.join(inputs[down:])}"
        sketch.text(QRectF(box.left(), 2, box.width(), 18), heading, 12, role="muted")
        gap = float(min(width, height) > 5)
        for case, (is_wrong, wanted) in enumerate(
            zip(self.wrong.tolist(), self.problem.table.wanted.tolist(), strict=True)
        ):
            row, column = divmod(case, columns)
            cell = QRectF(
                box.left() + column * width, box.top() + row * height, width - gap, height - gap
            )
            sketch.painter.fillRect(cell, self.theme.color((_WRONG if is_wrong else _RIGHT).role))
            if min(width, height) >= 12:
                sketch.text(
                    cell, str(int(wanted != is_wrong)), 12, role="paper" if is_wrong else "ink"
                )


class Trail(OfTrees, Diagram):
    name = "trail"
    title = "Trail"
    needs = "This shows a run that evolves an ant."
    subject = Ant
    least = (200, 200)

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.states: list[int] = []
        self.step = 0  # how much of the walk is shown
        self._walked: object = None
        self.timer = QTimer(self, interval=_TICK)
        self.timer.timeout.connect(self._advance)
        self.button = outlined("Walk", "Watch the ant from the start")
        self.button.clicked.connect(self._toggle)
        self.control_row.addWidget(self.button)

    @classmethod
    def page_size(cls, frame: Frame) -> QSize:
        return QSize(560, 580)

    def refresh(self) -> None:
        if self.identity != self._walked:
            self._walked = self.identity
            self.states = self.problem.walk(nodes_of(self.chromosome), whole=True)[0]
            self._show(len(self.states) - 1)
        self._show(self.step)

    def _toggle(self) -> None:
        if self.timer.isActive():
            self._show(len(self.states) - 1)
        else:
            self.timer.start()
            self._show(0)

    def _advance(self) -> None:
        self._show(self.step + 1)

    def _show(self, step: int) -> None:
        self.step = step
        if step == len(self.states) - 1 or not self.ready:
            self.timer.stop()
        self.button.setText("Skip" if self.timer.isActive() else "Walk")
        if self.ready:
            food = lay_trail(self.problem.trail).food
            eaten = len(food & {state >> 2 for state in self.states[: step + 1]})
            tally = remark(f"{eaten} of {len(food)} in {step:,} steps")
            self.legend.set_marks([_FOOD, _EATEN, _PATH, *tally], self.theme)
        self.pad.update()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.timer.isActive():
            self._toggle()

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        side = min(area.width(), area.height()) - 8
        cell, corner = side / SIDE, area.center() - QPointF(side, side) / 2
        trail, states = lay_trail(self.problem.trail), self.states[: self.step + 1]
        visited = {state >> 2 for state in states}

        def middle(square: int) -> QPointF:
            return corner + QPointF(square % SIDE + 0.5, square // SIDE + 0.5) * cell

        sketch.painter.fillRect(
            QRectF(corner.x(), corner.y(), side, side), self.theme.color("zero")
        )
        for square in trail.squares:
            role = (
                "border"
                if square not in trail.food
                else (_EATEN if square in visited else _FOOD).role
            )
            point = middle(square)
            box = QRectF(point.x() - 0.46 * cell, point.y() - 0.46 * cell, 0.92 * cell, 0.92 * cell)
            sketch.painter.fillRect(box, self.theme.color(role))
        for start, end in pairwise(middle(state >> 2) for state in states):
            if 0 < (end - start).manhattanLength() < 2 * cell:  # and not round the edge
                sketch.line(start, end, _PATH.role, cell / 5)
        (down, across), here = HEADINGS[states[-1] & 3], middle(states[-1] >> 2)
        ahead, aside = QPointF(across, down) * cell, QPointF(down, across) * 0.6 * cell
        sketch.polygon(
            [here + ahead * 0.9, here - ahead * 0.6 + aside, here - ahead * 0.6 - aside], "ink"
        )
