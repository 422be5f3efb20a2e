"""Painting diagrams: text, boxes, arrows and strips of genes."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from math import atan2, cos, sin

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF

from engine.analysis.schemata import Schema
from engine.encodings.base import Genome
from engine.encodings.tree import Trees
from engine.population import Array
from gui.theme import FLIP, Mark, Theme, figures, font
from gui.views.symbols import stamp

LEFT, CENTER, RIGHT = (
    across | Qt.AlignmentFlag.AlignVCenter
    for across in (
        Qt.AlignmentFlag.AlignLeft,
        Qt.AlignmentFlag.AlignHCenter,
        Qt.AlignmentFlag.AlignRight,
    )
)
_READABLE = 7.5  # pixels across, for a digit
_LEVELS = 12  # of shade, over that of the lowest allele


@dataclass
class Sketch:
    painter: QPainter
    theme: Theme

    def __post_init__(self) -> None:
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def text(
        self,
        box: QRectF,
        text: str,
        size: float = 14,
        align: Qt.AlignmentFlag = CENTER,
        role: str = "ink",
        bold: bool = False,
    ) -> None:
        """One line, made smaller if it would not fit."""
        face = figures if text[-1:].isdigit() and not text[:1].isalpha() else font
        width = QFontMetricsF(face(round(size), bold)).horizontalAdvance(text)
        self.painter.setFont(
            face(max(9, int(round(size) * min(1, box.width() / (width or 1)))), bold)
        )
        self.painter.setPen(self.theme.color(role))
        text = self.painter.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideRight, round(box.width()) + 3
        )
        self.painter.drawText(box, align | Qt.TextFlag.TextDontClip, text)

    def paragraph(self, box: QRectF, text: str, size: int, role: str = "ink") -> None:
        """Wrapped, in the largest type up to `size` that fits."""
        flags = CENTER | Qt.TextFlag.TextWordWrap
        text = re.sub(r"(?<=\w) (?=\d)", "\N{NO-BREAK SPACE}", text)  # "parent 2" stays together
        while (
            size > 10
            and QFontMetricsF(font(size)).boundingRect(box, flags, text).height() > box.height()
        ):
            size -= 1
        self.painter.setFont(font(size))
        self.painter.setPen(self.theme.color(role))
        self.painter.drawText(box, flags, text)

    def box(
        self, box: QRectF, fill: QColor | None = None, edge: str = "", radius: float = 5
    ) -> None:
        self.painter.setBrush(fill or Qt.BrushStyle.NoBrush)
        self.painter.setPen(QPen(self.theme.color(edge), 1.5) if edge else Qt.PenStyle.NoPen)
        self.painter.drawRoundedRect(box, radius, radius)

    def line(self, start: QPointF, end: QPointF, role: str = "border", width: float = 1) -> None:
        self.painter.setPen(QPen(self.theme.color(role), width))
        self.painter.drawLine(start, end)

    def arrow(self, start: QPointF, end: QPointF, role: str = "muted", width: float = 1.5) -> None:
        angle, head = atan2(end.y() - start.y(), end.x() - start.x()), 4 + 2.5 * width
        if QLineF(start, end).length() < head:
            return
        barbs = [
            end - QPointF(cos(angle + turn), sin(angle + turn)) * head for turn in (-0.45, 0.45)
        ]
        self.line(start, (barbs[0] + barbs[1]) / 2, role, width)
        self.polygon([end, *barbs], role)

    def polygon(self, corners: Sequence[QPointF], role: str) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(self.theme.color(role))
        self.painter.drawPolygon(QPolygonF(corners))

    def mark(self, mark: Mark, point: QPointF, size: float = 0) -> None:
        stamp(
            self.painter,
            replace(mark, size=round(size or mark.size)),
            self.theme,
            [point.toTuple()],
        )

    @contextmanager
    def faded(self, opacity: float) -> Iterator[None]:
        before = self.painter.opacity()
        self.painter.setOpacity(before * opacity)
        yield
        self.painter.setOpacity(before)

    def genes(
        self,
        box: QRectF,
        genome: Genome,
        chromosome: Array,
        hues: Array | int = 0,
        roles: Sequence[str] = ("population",),
    ) -> None:
        """A strip of genes. A cell's hue is its place in `roles`; -1 leaves it out."""
        if isinstance(genome, Trees):
            self._tree_strip(box, genome, chromosome, hues, roles)
            return
        levels = np.rint(genome.shades(chromosome) * float(_LEVELS)).astype(int)
        is_readable = box.width() / genome.length >= _READABLE * genome.characters**0.92
        words = genome.words(genome.alleles(chromosome)) if is_readable else []
        self.cells(box, levels, words, hues, roles)

    def _tree_strip(
        self, box: QRectF, genome: Trees, chromosome: Array, hues: Array | int, roles: Sequence[str]
    ) -> None:
        """A bar as long as the tree is large, under as much of its text as fits."""
        self.painter.fillRect(box, self.theme.color("zero"))
        hues = np.where(chromosome != 0, np.broadcast_to(hues, chromosome.shape), -1)
        edges = np.flatnonzero(np.diff(hues, prepend=-2, append=-2)).tolist()
        for start, end in pairwise(edges):
            if hues[start] >= 0:
                self.painter.fillRect(
                    _part(box, start, end, genome.length), self.theme.tint(roles[hues[start]], 0.3)
                )
        if box.height() >= 11:
            self.painter.setFont(font(int(min(0.72 * box.height(), 15))))
            self.painter.setPen(self.theme.color("ink"))
            metrics, inside = self.painter.fontMetrics(), box.adjusted(3, 0, -2, 0)
            text = metrics.elidedText(
                genome.text(chromosome)[:300], Qt.TextElideMode.ElideRight, int(inside.width())
            )
            self.painter.drawText(inside, LEFT, text)

    def schema(self, box: QRectF, schema: Schema, role: str) -> None:
        levels = np.array([0, _LEVELS, _LEVELS + 1])[schema.symbols]
        is_readable = box.width() / len(levels) >= _READABLE
        self.cells(box, levels, list(schema.text) if is_readable else [], 0, [role])

    def cells(
        self, box: QRectF, levels: Array, words: list[str], hues: Array | int, roles: Sequence[str]
    ) -> None:
        hues, cell = np.broadcast_to(hues, levels.shape), box.width() / len(levels)
        loci = np.arange(0, len(levels), max(1, 1 / cell)).astype(int)  # no more than pixels
        looks = np.where(hues < 0, -1, (_LEVELS + 2) * hues + levels)[loci]
        starts = np.flatnonzero(np.diff(looks, prepend=-2) if cell < 5 else looks > -2)
        edges = (box.left() + cell * np.append(loci[starts], len(levels))).tolist()
        for left, right, look in zip(edges, edges[1:], looks[starts].tolist(), strict=False):
            if look >= 0:
                hue, level = divmod(look, _LEVELS + 2)
                color = self.theme.tint(roles[hue], 0.16 + 0.34 * level / _LEVELS)
                color = self.theme.color("ground") if level > _LEVELS else color
                width = right - left - (1 if cell >= 5 else -0.3)
                self.painter.fillRect(QRectF(left, box.top(), width, box.height()), color)
        if words and box.height() >= 11:
            room = 1.35 * cell / max(map(len, words)) ** 0.9
            self.painter.setFont(font(max(7, int(min(0.78 * box.height(), room, 28)))))
            self.painter.setPen(self.theme.color("ink"))
            for locus in np.flatnonzero(hues >= 0).tolist():
                place = QRectF(box.left() + locus * cell, box.top(), cell - 1, box.height())
                self.painter.drawText(place, CENTER | Qt.TextFlag.TextDontClip, words[locus])

    def rings(self, box: QRectF, flips: Array, genome: Genome) -> None:
        """Round the genes of a strip that have changed: each bit, or each stretch of others."""
        cell = box.width() / len(flips)
        if isinstance(genome, Trees):  # a ring would cross out the text
            box = QRectF(box.left(), box.bottom() - 2, box.width(), 2.5)
            for start, end in np.flatnonzero(np.diff(flips, prepend=0, append=0)).reshape(-1, 2):
                self.painter.fillRect(_part(box, start, end, len(flips)), self.theme.color("flip"))
            return
        if genome.encoding != "binary":
            edges = box.left() + cell * np.flatnonzero(np.diff(flips, prepend=0, append=0))
            for left, right in edges.reshape(-1, 2)[: int(box.width())].tolist():
                self.box(
                    QRectF(left, box.top(), max(1, right - left - 1), box.height()),
                    edge="flip",
                    radius=3,
                )
            return
        size = max(5, min(box.height() + 1, cell + 3))
        for x in np.unique((box.left() + (np.flatnonzero(flips) + 0.5) * cell).round()).tolist():
            self.mark(FLIP, QPointF(x - 0.5, box.center().y()), size)

    def ticks(self, box: QRectF, swapped: Array) -> None:
        """A bar over each swapped locus of a strip."""
        cell = box.width() / len(swapped)
        loci = np.arange(0, len(swapped), max(1, 1 / cell)).astype(int)
        for left in (box.left() + cell * loci[swapped[loci]]).tolist():
            bar = QRectF(left, box.top(), max(1, cell - 1), box.height())
            self.painter.fillRect(bar, self.theme.color("cut"))

    def cuts(self, box: QRectF, length: int, loci: Sequence[int], width: float = 2.5) -> None:
        for locus in loci:
            x = box.left() + box.width() * locus / length - 0.5
            self.line(QPointF(x, box.top()), QPointF(x, box.bottom()), "cut", width)


def _part(box: QRectF, start: int, end: int, length: int) -> QRectF:
    cell = box.width() / length
    return QRectF(box.left() + start * cell, box.top(), (end - start) * cell, box.height())
