"""Where one individual's bits came from, and its family tree."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize

from engine.analysis.lineage import Ancestor, Ancestry, ancestry
from engine.encodings import bits
from engine.progress import Progress
from engine.wording import counted, number, shorten
from gui import theme as look
from gui.frame import Frame
from gui.theme import Theme
from gui.views.diagram import Diagram
from gui.views.inquiry import Inquiry
from gui.views.sketch import LEFT, RIGHT, Sketch
from gui.views.steps.scene import MATES

_STRIP_AREA = 78
_NODE = 31  # the height of an ancestor: a caption and a strip


class Lineage(Diagram):
    name = "lineage"
    title = "Lineage"
    least = (560, 225)
    most_scale = 1.3

    def __init__(self, theme: Theme, choices: dict[str, Any] | None = None) -> None:
        super().__init__(theme, choices)
        self.inquiry: Inquiry = Inquiry(self, _question, _study)
        self.found: Ancestry | None = None
        self._nodes: list[tuple[QRectF, Ancestor]] = []

    @classmethod
    def page_size(cls, frame: Frame) -> QSize:
        return QSize(760, 520)

    def refresh(self) -> None:
        self.found = self.inquiry.findings()
        marks = [
            look.change_mark(self.frame.snapshot.setup.genome.encoding),
            look.CUT,
            look.FIRST_PARENT,
            look.SECOND_PARENT,
        ]
        if self.frame.snapshot.setup.genome.encoding == "tree":
            marks[:2] = [look.Mark("Changed", look.FLIP.role, "line", 2.5)]
        self.legend.set_marks(marks, self.theme)
        self.pad.update()

    def draw(self, sketch: Sketch, area: QRectF) -> None:
        self._nodes = []
        if self.found:
            self._draw_sources(sketch, QRectF(10, 2, area.width() - 20, _STRIP_AREA), self.found)
            box = area.adjusted(10, _STRIP_AREA + 6, -10, -4)
            depth = 3 if box.height() >= 8 * (_NODE + 2) else 2
            width = min(190, box.width() / (depth + 1) - 20)
            column = QRectF(box.right() - width, box.top(), width, box.height())
            self._draw_tree(sketch, self.found.tree, column, (box.width() - width) / depth, depth)

    def _draw_sources(self, sketch: Sketch, box: QRectF, found: Ancestry) -> None:
        """Its bits, each stretch coloured and labelled by where it came from."""
        genome, mutated = self.frame.snapshot.setup.genome, found.mutations > 0
        length = len(found.founders)
        heading = f"Individual {found.place + 1:,} of generation {found.number:,}"
        founders = len(np.unique(found.founders[~mutated]))
        rest = "from mutations" if genome.encoding == "binary" else "changed since"
        tally = (
            f"{counted(int((~mutated).sum()), genome.noun)} from {counted(founders, 'founder')}, "
            f"{mutated.sum():,} {rest}"
        )
        top = QRectF(box.left(), box.top(), box.width() / 2, 20)
        sketch.text(top, heading, 14, LEFT, bold=True)
        sketch.text(top.translated(top.width(), 0), tally, 13, RIGHT, "muted")
        width = min(box.width(), max(54, 18 * genome.characters) * length)
        strip = QRectF(box.center().x() - width / 2, box.top() + 24, width, 28)
        roles = [look.series(index) for index in range(look.SERIES)] + ["terrain"]
        hues = np.where(mutated, look.SERIES, found.founders % look.SERIES)
        if genome.encoding == "tree":  # its nodes in order, each in a cell
            words = [shorten(word, 7) for word in genome.words(found.tree.genes[:length])]
            sketch.cells(strip, np.full(length, 6), words * (width / length > 34), hues, roles)
        else:
            sketch.genes(strip, genome, found.tree.genes, hues, roles)
        if width / length >= 3:
            sketch.rings(strip, mutated, genome)
        sources = np.where(mutated, -found.mutations, found.founders)
        edges = np.flatnonzero(np.diff(sources, prepend=np.nan, append=np.nan))
        wide = np.flatnonzero(np.diff(edges) * width / length >= 17)
        for start, end in zip(edges[wide].tolist(), edges[wide + 1].tolist(), strict=True):
            left, right = (strip.left() + width * edge / length for edge in (start, end))
            label, source = QRectF(left, strip.bottom() + 6, right - left - 1, 16), sources[start]
            role = "flip" if source < 0 else roles[hues[start]]
            sketch.line(label.topLeft() + QPointF(2, -2), label.topRight() - QPointF(2, 2), role, 2)
            long, short = ("founder ", "F") if source >= 0 else ("gen. ", "g")
            count = source + 1 if source >= 0 else -source
            fitting = [
                t for t in (f"{long}{count}", f"{short}{count}") if 6 * len(t) < right - left
            ]
            sketch.text(label, fitting[0] if fitting else "", 12)

    def _draw_tree(
        self, sketch: Sketch, node: Ancestor, column: QRectF, pitch: float, depth: int
    ) -> QPointF:
        """A node in the middle of its column, its parents to the left. Returns its right end."""
        assert self.found
        genome = self.frame.snapshot.setup.genome
        box = QRectF(column.left(), column.center().y() - _NODE / 2, column.width(), _NODE)
        caption, strip = box.adjusted(0, 0, 0, -16), box.adjusted(0, 15, 0, 0)
        name = (
            f"#{node.place + 1}, gen. {node.number:,}"
            if node.number
            else f"Founder {node.place + 1}"
        )
        fitness = number(node.fitness, 4)
        if 6 * len(name) + 8 * len(fitness) > caption.width():
            name = name.replace(", gen. ", " g").replace("Founder ", "F")
        sketch.text(caption.adjusted(0, 0, -8 * len(fitness) - 4, 0), name, 12, LEFT)
        sketch.text(caption, fitness, 12, RIGHT, "muted")
        if node is self.found.tree and node.number < self.found.number:
            sketch.text(caption.translated(0, _NODE + 2), "and kept ever since", 12, LEFT, "muted")
        swaps, flips = (bits.unpack(mask, genome.length) for mask in (node.swaps, node.flips))
        sketch.genes(strip, genome, node.genes, swaps.astype(int), MATES)
        sketch.rings(strip, flips, genome)
        if len(places := np.flatnonzero(node.cuts).tolist()) < strip.width() / 10:
            sketch.cuts(strip, genome.length, places, 2)
        self._nodes.append((box, node))
        for side, parent in node.parents.items() if depth else ():
            height = column.height() / len(node.parents)
            above = QRectF(
                column.left() - pitch, column.top() + side * height, column.width(), height
            )
            start = self._draw_tree(sketch, parent, above, pitch, depth - 1)
            sketch.arrow(start, QPointF(strip.left() - 3, strip.center().y()), MATES[side])
        return QPointF(strip.right() + 3, strip.center().y())

    def click(self, point: QPointF) -> None:
        for box, node in self._nodes:
            if box.contains(point):
                self.sought.emit(node.number, node.place)


def _question(frame: Frame) -> tuple[int, int]:
    best = int(frame.snapshot.score.argmax())
    return frame.snapshot.number, best if frame.selected is None else frame.selected


def _study(frame: Frame, question: tuple[int, int], _: object, progress: Progress) -> Ancestry:
    return ancestry(frame.snapshot, question[1], progress)
