"""Laying out and painting the table of chromosomes, with as much detail as there is room for."""

from dataclasses import replace
from typing import SupportsInt

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter, QPen

from engine.analysis.origins import cuts, origins
from engine.encodings import bits
from engine.encodings.binary import BinaryNumbers, BitString
from engine.population import Array
from engine.wording import shorten
from gui import theme as look
from gui.frame import Frame
from gui.theme import Theme, figures
from gui.views.columns import aligned
from gui.views.sketch import Sketch
from gui.views.symbols import stamp

_HEADER, _MARGIN = 22, 8
_READABLE = (8.0, 13.0)  # the smallest cell with a digit in it
_MAGNIFIED = (13.0, 19.0)
_LARGEST = (34.0, 42.0)
_SHADES = 24
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class GeneTable:
    """From left to right: a badge, the individual's number, its genes, its values, its fitness."""

    def __init__(
        self, frame: Frame, order: Array, size: QSize, magnify: bool, scroll: tuple[int, int]
    ) -> None:
        self.frame, self.snapshot = frame, frame.snapshot
        self.genome = self.snapshot.setup.genome
        self.length = self.genome.length
        wide = self.genome.characters**0.92
        least_width, least_height = np.multiply(_MAGNIFIED, (wide**0.8, 1)) * magnify

        self.has_trees = self.genome.encoding == "tree"
        if self.has_trees:  # they are read as text, and the best few say more than all
            least_width, least_height = 0, _MAGNIFIED[1] * (not magnify)

        room = max(1, size.height() - _HEADER - 4)
        self.row = max(least_height, min(room / len(order), _LARGEST[1]))
        self.rows_seen = max(1, min(len(order), int(room / self.row + 1e-6)))
        self.places = order[scroll[0] :][: self.rows_seen]
        self.shows_text = self.row >= _READABLE[1]

        letters = 28 if len(self.genome.sizes) == 1 else 34  # that should fit across
        self.text_size = int(np.clip(min(self.row * 0.62, size.width() / letters), 11, 18))
        digit = self.text_size * 0.65
        self.column = (8.3 if letters == 28 else 7.7) * digit
        self.left = 24 + (len(str(len(order))) * digit + 6 if self.shows_text else 0)
        self.right: float = size.width() - _MARGIN
        self.names = self._names_with_room()
        room_across = max(1, self.right - self.left - self.column * (1 + len(self.names)))
        self.cell = max(least_width, min(room_across / self.length, max(_LARGEST[0], 18 * wide)))
        self.loci_seen = max(1, min(self.length, int(room_across / self.cell + 1e-6)))
        self.first_locus = min(scroll[1], self.length - self.loci_seen)
        self.grid = QRectF(
            self.left, _HEADER, self.cell * self.loci_seen, self.row * len(self.places)
        )
        self.right = self.grid.right() + self.column * (1 + len(self.names))

        self.shows_digits = self.cell >= _READABLE[0] * wide and self.shows_text
        self.shows_marks = self.cell >= 2.5 and self.row >= 3 and not self.has_trees
        self.shows_changes = self.shows_marks and (
            self.row >= 7 or self.genome.encoding == "binary"
        )

    def _names_with_room(self) -> list[str]:
        """The variables get columns if all of them fit, and leave the bits some room."""
        names = list(self.genome.names) if isinstance(self.genome, BinaryNumbers) else []
        fits = self.column * (1 + len(names)) <= 0.6 * (self.right - self.left)
        return names if self.shows_text and fits else []

    def individual_at(self, y: float) -> int | None:
        row = int((y - _HEADER) // self.row)
        return int(self.places[row]) if 0 <= row < len(self.places) else None

    def paint(self, painter: QPainter, theme: Theme, detail: float) -> None:
        """`detail` is how many dots the device has to a pixel."""
        self._paint_header(painter, theme)
        if self.has_trees and self.shows_text:
            self._paint_trees(painter, theme)
        else:
            self._paint_bits(painter, theme, detail)
        self._paint_boundaries(painter, theme)
        if self.snapshot.setup.islands > 1:
            self._paint_islands(painter, theme)
        if self.shows_text:
            self._paint_numbers(painter, theme)
        else:
            self._paint_bars(painter, theme)
        if self.shows_marks:
            self._paint_origins(painter, theme)
        for row in np.flatnonzero(self.places == self.snapshot.best):
            stamp(painter, replace(look.BEST, size=16), theme, [(13, self._middle(row))])
        for row in np.flatnonzero(self.places == self.frame.selected):
            painter.setPen(QPen(theme.color(look.SELECTED.role), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            height = max(self.row, 5)
            box = QRectF(2, self._middle(row) - height / 2, self.right + 3, height)
            painter.drawRoundedRect(box, 4, 4)

    def _middle(self, row: SupportsInt) -> float:
        return _HEADER + (int(row) + 0.5) * self.row

    def _edge(self, locus: Array) -> Array:
        return self.left + (locus - self.first_locus) * self.cell

    def _seen(self, digits: Array) -> Array:
        return digits[:, self.first_locus : self.first_locus + self.loci_seen]

    def _value_box(self, index: int, top: float, height: float) -> QRectF:
        return QRectF(self.grid.right() + index * self.column, top, self.column, height)

    def _paint_header(self, painter: QPainter, theme: Theme) -> None:
        painter.setFont(look.font())
        painter.setPen(theme.color("muted"))
        if self.shows_text:
            painter.drawText(QRectF(0, 0, self.left - 6, _HEADER), _RIGHT, "#")
        first, last = self.first_locus + 1, self.first_locus + self.loci_seen
        above = QRectF(self.left - 40, 0, self.grid.width() + 80, _HEADER)
        if self.cell >= 30 and self.genome.names and self.length == len(self.genome.names):
            for index, name in enumerate(self.genome.names[first - 1 : last]):
                box = QRectF(self.left + index * self.cell, 0, self.cell, _HEADER)
                painter.drawText(
                    box, Qt.AlignmentFlag.AlignCenter, shorten(name, int(self.cell / 7))
                )
        else:
            painter.drawText(
                above,
                Qt.AlignmentFlag.AlignCenter,
                "Trees" if self.has_trees else f"Loci {first:,} to {last:,}",
            )
        for index, name in enumerate(
            [*self.names, self.snapshot.setup.problem.measure.split()[0].title()]
        ):
            painter.drawText(self._value_box(index, 0, _HEADER), _RIGHT, shorten(name, 9))

    def _paint_bits(self, painter: QPainter, theme: Theme, detail: float) -> None:
        """An image with a pixel for each pixel, so that a huge population costs no more."""
        down, across = (
            (np.arange(max(1, round(pixels * detail))) + 0.5) / (size * detail)
            for pixels, size in ((self.grid.height(), self.row), (self.grid.width(), self.cell))
        )
        rows, spread = np.unique(
            down.astype(int).clip(max=len(self.places) - 1), return_inverse=True
        )
        genes = self.snapshot.genes[self.places[rows]]
        pixels = self._seen(self.genome.shades(genes)).take(across.astype(int), axis=1, mode="clip")
        colors = [theme.color(role) for role in ("zero", "one", "paper")]
        if pixels.dtype != np.uint8:  # shades between those of 0 and 1
            pixels = (len(colors) + 0.5 + pixels * _SHADES).astype(np.uint8)
            colors += [theme.between("zero", "one", k / _SHADES) for k in range(_SHADES + 1)]
        pixels = pixels.take(spread, axis=0)
        if self.frame.highlight:  # members have their fixed loci in the schema's colour
            schema, role = self.frame.highlight
            members = schema.matches(self.snapshot.genes[self.places[rows]])[spread]
            fixed = self._seen(schema.symbols[None])[0].take(across.astype(int), mode="clip") < 2
            pixels[np.ix_(members, fixed)] += 3
            pixels[~members] += 5
            colors += [theme.tint(role, 0.3), theme.tint(role, 0.65)]
            colors += [theme.tint("zero", 0.5), theme.tint("one", 0.3)]
        if self.row >= 6:
            pixels[down % 1 < (2 if self.row > 18 else 1) / self.row] = 2
        if self.cell >= 6:
            pixels[:, across % 1 < 1 / self.cell] = 2
        image = QImage(
            pixels.data, len(across), len(down), len(across), QImage.Format.Format_Indexed8
        )
        image.setColorTable([color.rgb() for color in colors])
        target = QRectF(round(self.left), _HEADER, len(across) / detail, len(down) / detail)
        painter.drawImage(target, image.convertToFormat(QImage.Format.Format_RGB32))
        if self.shows_digits:
            self._paint_digits(painter, theme, self._seen(self.genome.alleles(genes)))

    def _paint_trees(self, painter: QPainter, theme: Theme) -> None:
        sketch, found = Sketch(painter, theme), origins(self.snapshot.latest, self.places)
        for row, genes in enumerate(self.snapshot.genes[self.places]):
            strip = QRectF(self.left, _HEADER + row * self.row + 1, self.grid.width(), self.row - 2)
            sketch.genes(strip, self.genome, genes)
            if found and found.kept[row] and self.places[row] != self.snapshot.best:
                stamp(painter, look.KEPT, theme, [(13, self._middle(row))])

    def _paint_digits(self, painter: QPainter, theme: Theme, alleles: Array) -> None:
        size = int(min(self.row * 0.7, self.cell * 1.35 / self.genome.characters**0.9, 22))
        painter.setFont(look.font(size))
        painter.setPen(theme.color("ink"))
        metrics = QFontMetricsF(painter.font())
        distinct = np.unique(alleles)
        for allele, digit in zip(distinct, self.genome.words(distinct), strict=True):
            rows, loci = np.nonzero(alleles == allele)
            x = self.left + (loci + 0.5) * self.cell + 0.5 - metrics.horizontalAdvance(digit) / 2
            y = _HEADER + (rows + 0.5) * self.row + 0.5 + metrics.capHeight() / 2
            for place in map(QPointF, x.tolist(), y.tolist()):
                painter.drawText(place, digit)

    def _paint_boundaries(self, painter: QPainter, theme: Theme) -> None:
        edges = self._edge(np.cumsum(self.genome.sizes)[:-1]).round() + 0.5
        edges = edges[(edges > self.left + 1) & (edges < self.grid.right())]
        if len(edges) < self.grid.width() / 8:
            painter.setPen(theme.color("ink"))
            for x in edges.tolist():
                painter.drawLine(QLineF(x, _HEADER, x, self.grid.bottom()))

    def _paint_islands(self, painter: QPainter, theme: Theme) -> None:
        """A stripe down the left edge, and a mark for each migrant."""
        islands = self.snapshot.islands[self.places]
        for row in range(0, len(islands), max(1, int(1 / self.row))):
            stripe = QRectF(0, _HEADER + row * self.row, 5, max(1, self.row))
            painter.fillRect(stripe, theme.color(look.series(islands[row])))
        rows = np.flatnonzero(np.isin(self.places, self.snapshot.migrants))
        stamp(painter, replace(look.MIGRANT, size=13), theme, [(13, self._middle(r)) for r in rows])

    def _paint_numbers(self, painter: QPainter, theme: Theme) -> None:
        painter.setFont(figures(self.text_size))
        values = self.genome.decode(self.snapshot.genes[self.places]).T if self.names else ()
        painter.setPen(theme.color("ink"))
        for index, column in enumerate([*values, self.snapshot.fitness[self.places]]):
            for row, text in enumerate(aligned(column)):
                box = self._value_box(index, _HEADER + row * self.row, self.row)
                painter.drawText(box, _RIGHT | Qt.TextFlag.TextDontClip, text)
        painter.setPen(theme.color("muted"))
        for row, place in enumerate(self.places.tolist()):
            box = QRectF(0, _HEADER + row * self.row, self.left - 6, self.row)
            painter.drawText(box, _RIGHT | Qt.TextFlag.TextDontClip, str(place + 1))

    @np.errstate(all="ignore")
    def _paint_bars(self, painter: QPainter, theme: Theme) -> None:
        """Fitness as bars, from this generation's lowest value to its highest."""
        step = max(1, round(2 / self.row))
        fitness = self.snapshot.fitness[self.places[::step]] / 2
        low, high = np.fmin.reduce(fitness), np.fmax.reduce(fitness)
        shares = (
            (fitness - low) / (high - low) if high - low > 1e-13 * abs(high) else fitness * 0 + 1
        )
        color, left = theme.color("population"), self.grid.right() + 8
        for row, width in enumerate(np.nan_to_num(2 + shares * (self.column - 10)).tolist()):
            top, bottom = (round(_HEADER + edge * step * self.row) for edge in (row, row + 1))
            box = QRectF(left, top, width, bottom - top)
            painter.fillRect(box.adjusted(0, int(self.row >= 6), 0, 0), color)

    def _paint_origins(self, painter: QPainter, theme: Theme) -> None:
        found = origins(self.snapshot.latest, self.places)
        if found is None:
            return
        rows, loci = np.nonzero(self._seen(cuts(self.snapshot.latest, found.swaps)))
        cut = replace(look.CUT, size=self.row - 4 if self.shows_text else self.row - 1)
        stamp(painter, cut, theme, self._centres(rows, loci - 0.5))
        flips = self._seen(bits.unpack(found.flips, self.length))
        if isinstance(self.genome, BitString):
            flip = replace(look.FLIP, size=max(4, round(min(self.row - 2, self.cell + 4))))
            stamp(painter, flip, theme, self._centres(*np.nonzero(flips)))
        elif self.shows_changes and flips.sum() < 2000:
            sketch = Sketch(painter, theme)
            for row in np.flatnonzero(flips.any(axis=1)).tolist():
                strip = QRectF(
                    self.left + 1, _HEADER + row * self.row + 1, self.grid.width(), self.row - 1
                )
                sketch.rings(strip, flips[row], self.genome)
        if self.shows_text:
            rows = np.flatnonzero(found.kept & (self.places != self.snapshot.best))
            stamp(painter, look.KEPT, theme, [(13, self._middle(row)) for row in rows])

    def _centres(self, rows: Array, loci: Array) -> list[list[float]]:
        centres = np.column_stack(((loci + 0.5) * self.cell, (rows + 0.5) * self.row))
        return (centres + np.array([self.left + 0.5, _HEADER + 0.5])).tolist()
