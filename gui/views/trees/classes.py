"""What a classifier makes of the rows: its regions, and its mistakes."""

from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage

from engine.population import Array
from engine.problems.classification import Classification
from engine.problems.study import Input
from engine.settings import Settings
from engine.wording import shorten
from gui import theme as look
from gui.frame import Frame
from gui.theme import Mark, Theme
from gui.views.axis import extremes, padded
from gui.views.canvas import Canvas
from gui.views.diagram import Diagram
from gui.views.legend import remark
from gui.views.plot import Plot
from gui.views.sketch import RIGHT, Sketch
from gui.views.trees.base import TRAINING, OfTrees, class_marks, some

_NEEDS = "This shows a run that evolves a classifier."
_WRONG = Mark("Wrong", "ink", "cross", 7)
_TESTED = Mark("Test row", "muted", "ring", 8)
_PIXELS = (240, 180)


class Regions(OfTrees, Plot):
    """The class at every point of two columns, with the others at their usual values."""

    name = "regions"
    title = "Regions"
    needs = "This shows a classifier with two columns of numbers."
    subject = Classification

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        tips = {"across": "The column on the horizontal axis", "up": "The one on the vertical axis"}
        self._boxes = {key: self.add_choice(key, tip, []) for key, tip in tips.items()}
        for box in self._boxes.values():
            box.setMaximumWidth(104)
        self._columns: list[Input] = []
        self._offered: list[str] = []

    @classmethod
    def applies(cls, settings: Settings) -> bool:
        problem = settings.problem
        is_classifier = isinstance(problem, Classification)
        return is_classifier and sum(each.numbers is not None for each in problem.columns[1:]) > 1  # type: ignore[attr-defined]

    def refresh(self) -> None:
        problem: Classification = self.problem
        numeric = [each for each in problem.study.inputs if each.is_numeric]
        self._offer([each.column.name for each in numeric])
        # Left to itself, it shows the columns that the tree reads first.
        symbols = (problem.bench.language.symbols[node] for node in self.chromosome.tolist())
        read = [each for symbol in symbols for each in numeric if each.place == symbol.column]
        chosen = [
            numeric[self.choices[key] - 1] if self.choices[key] else None for key in self._boxes
        ]
        spare = [each for each in dict.fromkeys([*read, *numeric]) if each not in chosen]
        spare.sort(
            key=lambda each: len({*each.training[:200].tolist()}) < 6
        )  # codes make a poor axis
        if chosen[1] and chosen[1] is chosen[0]:
            chosen[1], self.choices["up"] = None, 0
            self._boxes["up"].setCurrentIndex(0)
        if not any(chosen):
            spare = sorted(spare[:2], key=lambda each: each.place)
        self._columns = [each or spare.pop(0) for each in chosen]
        x, y = (
            (shorten(each.column.name, 28), padded(*extremes(np.asarray(each.column.numbers))))
            for each in self._columns
        )
        self.set_axes(*x, *y, self.identity)
        others = set(problem.inputs_of(self.chromosome)) - {each.place for each in self._columns}
        marks = [*class_marks(problem.classes), _TESTED, _WRONG]
        self.legend.set_marks(marks + remark("Others at their medians" * bool(others)), self.theme)

    def _offer(self, names: list[str]) -> None:
        if names != self._offered:
            for key, box in self._boxes.items():
                self.choices[key] *= not self._offered and self.choices[key] <= len(names)
                box.clear()
                box.addItems([f"Auto {key}", *(shorten(name, 28) for name in names)])
                box.setCurrentIndex(self.choices[key])
                box.view().setMinimumWidth(220)
            self._offered = names

    def draw_scenery(self, canvas: Canvas) -> None:
        problem: Classification = self.problem
        self._paint_regions(canvas, problem)
        size = 8 if len(problem.study.parts["training"]) < 200 else 6
        for part, shape in (("training", TRAINING.shape), ("test", _TESTED.shape)):
            machine, actual = problem.machine(part), problem.actual(part)
            shown = some(len(actual))
            points = canvas.pixels(*(machine.columns[each.place][shown] for each in self._columns))
            for index in range(len(problem.classes)):
                canvas.marks(
                    Mark("", look.series(index), shape, size), points[actual[shown] == index]
                )
            canvas.marks(
                _WRONG, points[(problem.guesses(self.chromosome, machine) != actual)[shown]]
            )

    def _paint_regions(self, canvas: Canvas, problem: Classification) -> None:
        width, height = (count * (3 if canvas.exact else 1) for count in _PIXELS)
        (left, right), (bottom, top) = canvas.x_range, canvas.y_range
        across = left + (np.arange(width) + 0.5) / width * (right - left)
        down = top - (np.arange(height) + 0.5) / height * (top - bottom)
        grid = dict(zip(self._columns, np.meshgrid(across, down), strict=True))
        columns = [
            grid[each].ravel() if each in grid else each.as_usual(1)
            for each in problem.study.inputs
        ]
        pixels = problem.guesses(self.chromosome, problem.machine_for(columns)).astype(np.uint8)
        image = QImage(pixels.data, width, height, width, QImage.Format.Format_Indexed8)
        colors = (self.theme.tint(look.series(index), 0.2) for index in range(len(problem.classes)))
        image.setColorTable([color.rgb() for color in colors])
        area = QRectF(0, 0, canvas.width, canvas.height)
        canvas.painter.drawImage(area, image.convertToFormat(QImage.Format.Format_RGB32))

    def draw(self, canvas: Canvas) -> None:
        """It is all scenery."""


class Confusion(OfTrees, Diagram):
    name = "confusion"
    title = "Confusion"
    needs = _NEEDS
    subject = Classification
    least = (340, 190)
    most_scale = 1.4

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self._rows = self.add_choice(
            "part", "The rows that are counted", ["Test rows", "Training rows"]
        )
        self.counts: Array

    @classmethod
    def page_size(cls, frame: Frame) -> QSize:
        return QSize(560, 380)

    def refresh(self) -> None:
        has_test = bool(len(self.problem.study.parts["test"]))
        self._rows.setVisible(has_test)
        part = "test" if has_test and not self.choices["part"] else "training"
        self.counts = self.problem.confusion(self.chromosome, part)
        right, count = self.counts.trace(), self.counts.sum()
        text = f"{self.who}: {right:,} of {count:,} {part} rows right ({right / count:.1%})"
        self.legend.set_marks(remark(text), self.theme)
        self.pad.update()

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        names, count = [shorten(name, 14) for name in self.problem.classes], len(self.counts)
        margin = 30 + 7.5 * max(map(len, names))
        width, height = (
            min(110, (area.width() - margin - 12) / count),
            min(56, (area.height() - 48) / count),
        )
        left = margin + (area.width() - margin - 12 - width * count) / 2
        top = 42 + (area.height() - 48 - height * count) / 2
        sketch.text(QRectF(left, top - 40, width * count, 18), "Predicted", 13, role="muted")
        sketch.text(QRectF(left - margin, top - 20, margin - 8, 18), "Actual", 13, RIGHT, "muted")
        shares, size = self.counts / self.counts.sum(axis=1, keepdims=True).clip(1), min(14, height)
        for row, name in enumerate(names):
            sketch.text(QRectF(left + row * width, top - 20, width - 2, 18), name, 13)
            sketch.text(
                QRectF(left - margin, top + row * height, margin - 8, height), name, size, RIGHT
            )
            for column in range(count):
                box = QRectF(left + column * width, top + row * height, width - 2, height - 2)
                role, value = (
                    "population" if row == column else "flip",
                    int(self.counts[row, column]),
                )
                depth = round(0.12 + 0.4 * float(shares[row, column]), 2)
                sketch.box(
                    box,
                    self.theme.tint(role, depth) if value else self.theme.color("zero"),
                    radius=2,
                )
                sketch.text(
                    box, f"{value:,}", min(17, 0.8 * height), role="ink" if value else "muted"
                )
