"""Painting a tree."""

from collections.abc import Mapping
from dataclasses import replace
from math import inf

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from engine.trees.language import BLANK, CLASS, Branch
from engine.trees.layout import tidy
from engine.wording import shorten
from gui import theme as look
from gui.theme import font
from gui.views.sketch import CENTER, Sketch

_TEXT, _HEIGHT, _GAP = 14, 22, 5
_PITCH = (34, 64)  # from one level to the next, at the least and at the most
_LARGEST = 1.35
_TWO_LINES = 13  # characters, from which a label is broken


class Drawing:
    """A tree laid out, in units of its own."""

    def __init__(self, root: Branch) -> None:
        self.branches = sorted(_all(root), key=lambda branch: branch.place)
        self.labels = [_lines(branch.symbol.label) for branch in self.branches]
        metrics = QFontMetricsF(font(_TEXT))
        self.widths = [
            max(_HEIGHT, 9 + max(map(metrics.horizontalAdvance, each))) for each in self.labels
        ]
        places = [branch.place for branch in self.branches]
        spots = tidy(root, dict(zip(places, self.widths, strict=True)), _GAP)
        self.xs, self.levels = zip(*(spots[place] for place in places), strict=True)
        self.width = max(x + width / 2 for x, width in zip(self.xs, self.widths, strict=True))
        self._tallest = _HEIGHT + 14 * (max(map(len, self.labels)) - 1)
        self._least_pitch = _PITCH[0] + self._tallest - _HEIGHT

    @property
    def height(self) -> float:
        return self._tallest + max(self.levels) * self._least_pitch

    def scale(self, box: QRectF) -> float:
        return min(box.width() / self.width, box.height() / self.height, _LARGEST)

    def draw(
        self,
        sketch: Sketch,
        box: QRectF,
        roles: Mapping[int, str],
        scale: float = 0,
        zoom: float = 1,
    ) -> None:
        """In the middle of a box. `roles` has the colours of the nodes that are to stand out."""
        unzoomed = QRectF(0, 0, box.width() / zoom, box.height() / zoom)
        scale, depth = zoom * (scale or self.scale(unzoomed)), max(self.levels)
        pitch = min(_PITCH[1], (box.height() / scale - self._tallest) / max(1, depth))
        pitch = max(pitch, self._least_pitch)
        painter, theme = sketch.painter, sketch.theme
        painter.save()
        painter.translate(box.center())
        painter.scale(scale, scale)
        points = [
            QPointF(x - self.width / 2, (level - depth / 2) * pitch)
            for x, level in zip(self.xs, self.levels, strict=True)
        ]
        at = {each.place: point for each, point in zip(self.branches, points, strict=True)}
        for branch in self.branches:
            for child in branch.children:
                role = roles.get(child.place, "") if branch.place in roles else ""
                sketch.line(at[branch.place], at[child.place], role or "terrain", 1.2)
        for branch, point, lines, width in zip(
            self.branches, points, self.labels, self.widths, strict=True
        ):
            height = _HEIGHT + 14 * (len(lines) - 1)
            node = QRectF(point.x() - width / 2, point.y() - height / 2, width, height)
            role = roles.get(branch.place, "")
            fill = (
                theme.tint(role, 0.3)
                if role
                else theme.color("ground" if branch.children else "paper")
            )
            sketch.box(node, fill, role or "terrain", 11 if branch.children else 3)
            painter.setFont(font(_TEXT if len(lines) == 1 else _TEXT - 1))
            painter.setPen(theme.color("ink"))
            painter.drawText(node, CENTER, "\n".join(lines))
        painter.restore()

    def class_roles(self) -> dict[int, str]:
        """Each class's leaves have the colour that it has in the other views."""
        leaves = (
            each for each in self.branches if each.symbol.gives == CLASS and not each.children
        )
        return {each.place: look.series(int(each.symbol.act(None))) for each in leaves}


def folded(branch: Branch, marked: Mapping[int, str], depth: float = inf) -> Branch:
    """With one node in place of each subtree that has nothing marked in it, or lies too deep."""
    nodes = _all(branch)
    is_wanted = not marked or any(each.place in marked for each in nodes)
    if branch.children and not (depth and is_wanted):
        return Branch(replace(BLANK, label=f"{len(nodes)} nodes"), branch.place, [])
    return branch._replace(children=[folded(each, marked, depth - 1) for each in branch.children])


def parent_of(root: Branch, place: int) -> Branch:
    parents = (each for each in _all(root) if place in (child.place for child in each.children))
    return next(parents, root)


def _all(branch: Branch) -> list[Branch]:
    return [branch, *(each for child in branch.children for each in _all(child))]


def _lines(label: str) -> list[str]:
    label = shorten(label.replace("`", ""), 50)
    breaks = [at for sign in (" ≤ ", " > ", " = ", " (") if (at := label.find(sign)) > 0]
    if len(label) < _TWO_LINES or not breaks:
        return [shorten(label, 26)]
    return [label[: breaks[0]], label[breaks[0] + 1 :]]
