"""What the pictures of all the stages share: the step being shown, and tables of individuals."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.analysis.narration import total
from engine.analysis.walkthrough import PAGE, Group, Step, Walkthrough
from engine.encodings import bits
from engine.encodings.base import Genome
from engine.population import Array
from engine.wording import number
from gui.views.columns import aligned
from gui.views.sketch import LEFT, RIGHT, Sketch

MATES = ("first_parent", "second_parent")  # the roles of their colours

_TITLE, _HEADER = 22, 19


@dataclass
class Scene:
    sketch: Sketch
    area: QRectF
    walk: Walkthrough
    step: Step
    time: float  # how far its movement has got, from 0 to 1

    @property
    def is_summary(self) -> bool:
        return self.step == self.walk.last(self.step.phase)

    @property
    def genome(self) -> Genome:
        return self.walk.setup.genome

    @property
    def length(self) -> int:
        return self.walk.setup.genome.length

    @property
    def measure(self) -> str:
        return self.walk.setup.problem.measure.capitalize()

    def marked(self, mask: Array) -> Array:
        return bits.unpack(mask, self.length).astype(int)

    def part(self, start: float, end: float) -> QRectF:
        """A column of the area, between two shares of its width."""
        left, width = self.area.left(), self.area.width()
        return QRectF(
            left + start * width, self.area.top(), (end - start) * width, self.area.height()
        )


@dataclass
class Table:
    """The page of a group that holds the row in focus: numbers, genes, fitness and more."""

    scene: Scene
    box: QRectF
    title: str
    group: Group
    focus: int = 0
    before: Sequence[str] = ()  # the headings of columns before the fitness
    after: Sequence[str] = ()
    footers: int = 1
    rows: range = field(init=False)

    def __post_init__(self) -> None:
        count, box = len(self.group.genes), self.box
        first = min(self.focus, count - 1) // PAGE * PAGE
        self.rows = range(first, min(first + PAGE, count))
        # Tables side by side have rows of one height, whichever of them is the longest.
        lines = min(PAGE, self.scene.walk.setup.litter + 1) + self.footers
        self.pitch = min(44, (box.height() - _TITLE - _HEADER - 4) / lines)
        self.headings = [*self.before, self.scene.measure, *self.after]
        self.size = min(20, 0.74 * self.pitch, box.width() / (13 + 4.6 * len(self.headings)) * 1.05)
        self.column = self.size * (5.4 if box.width() > 700 else 4.5)
        self._margin = self.size * (1.5 + 0.65 * len(str(count)))
        room = box.width() - self._margin - self.column * len(self.headings)
        self._strip = min(
            room, self.scene.length * max(22, 0.85 * self.pitch, 13 * self.scene.genome.characters)
        )
        box = self.box = box.adjusted((room - self._strip) / 2, 0, (self._strip - room) / 2, 0)
        fitness = aligned(self.group.fitness[first : self.rows.stop])
        self._fitness = dict(zip(self.rows, fitness, strict=True))

        sketch = self.scene.sketch
        paged = f" ({first + 1:,} to {self.rows.stop:,} of {count:,})" if count > PAGE else ""
        sketch.text(
            QRectF(box.left(), box.top(), box.width(), _TITLE), self.title + paged, 16, bold=True
        )
        header = QRectF(box.left(), box.top() + _TITLE, box.width(), _HEADER)
        self._cells(header, "#", self.headings, min(self.size, 14), "muted")

    def line(self, row: int) -> QRectF:
        top = self.box.top() + _TITLE + _HEADER + (row - self.rows.start) * self.pitch
        return QRectF(self.box.left(), top, self.box.width(), self.pitch)

    def strip(self, row: int) -> QRectF:
        line, gap = self.line(row), min(3, self.pitch / 14)
        return QRectF(
            line.left() + self._margin, line.top() + gap, self._strip, self.pitch - 2 * gap
        )

    def badge(self, row: int) -> QPointF:
        return QPointF(self.box.left() + 0.45 * self.size, self.line(row).center().y())

    def draw(
        self,
        row: int,
        before: Sequence[str] = (),
        after: Sequence[str] = (),
        hues: Array | int = 0,
        roles: Sequence[str] = ("population",),
    ) -> None:
        self.scene.sketch.genes(
            self.strip(row), self.scene.genome, self.group.genes[row], hues, roles
        )
        self._cells(self.line(row), f"{row + 1}", [*before, self._fitness[row], *after], self.size)

    def draw_empty(self, row: int) -> None:
        sketch = self.scene.sketch
        sketch.box(self.strip(row), sketch.theme.color("ground"), radius=2)
        self._cells(self.line(row), f"{row + 1}", [], self.size)

    def point_out(self, first: int, last: int | None = None) -> None:
        box = self.line(first).united(self.line(first if last is None else last))
        self.scene.sketch.box(box.adjusted(-3, 0, 5, 0), edge="ink")

    def draw_footer(self, index: int, label: str, cells: Sequence[str]) -> None:
        sketch = self.scene.sketch
        line = self.line(self.rows.stop + index).translated(0, 3)
        if not index:
            sketch.line(line.topLeft(), line.topRight(), "muted")
        sketch.text(line.adjusted(self._margin, 0, 0, 0), label, self.size, LEFT, bold=True)
        self._cells(line, "", [*[""] * len(self.before), *cells], self.size, bold=True)

    def draw_total(self) -> None:
        self.draw_footer(0, "Total", [number(total(self.group.fitness))])

    def link(self, row: int, other: "Table", other_row: int, role: str = "terrain") -> None:
        """An arrow to a row of another table, if both rows are on their pages."""
        if row in self.rows and other_row in other.rows:
            mine, theirs = self.line(row), other.line(other_row)
            rightwards = mine.left() < theirs.left()
            start = mine.right() + 7 if rightwards else mine.left() - 4
            end = theirs.left() - 3 if rightwards else theirs.right() + 7
            ends = QPointF(start, mine.center().y()), QPointF(end, theirs.center().y())
            self.scene.sketch.arrow(*ends, role, 1.2)

    def _cells(
        self,
        line: QRectF,
        label: str,
        cells: Sequence[str],
        size: float,
        role: str = "ink",
        bold: bool = False,
    ) -> None:
        sketch, top, height = self.scene.sketch, line.top(), line.height()
        sketch.text(QRectF(line.left(), top, self._margin - 6, height), label, size, RIGHT, "muted")
        for index, cell in enumerate(cells):
            left = line.left() + self._margin + self._strip + index * self.column
            sketch.text(
                QRectF(left + 5, top, self.column - 5, height), cell, size, RIGHT, role, bold
            )


def spliced(done: Group, waiting: Group, count: int) -> Group:
    """A table that is part way through a stage: its first rows are done."""
    return Group(
        *(
            np.concatenate((a[:count], b[len(a[:count]) :]))
            for a, b in zip(done, waiting, strict=True)
        )
    )


def draw_close_up(scene: Scene, line: QRectF, label: str, fitness: float | None) -> QRectF:
    """The words on either side of one large strip. Returns the box for the strip."""
    width = min(line.width() - 180, max(44, 18 * scene.genome.characters) * scene.length)
    strip = QRectF(line.center().x() - width / 2, line.top(), width, line.height())
    scene.sketch.text(QRectF(strip.left() - 92, line.top(), 84, line.height()), label, 17, RIGHT)
    if fitness is not None:
        box = QRectF(strip.right() + 10, line.top(), 80, line.height())
        scene.sketch.text(box, number(fitness, 5), 17, LEFT)
    return strip
