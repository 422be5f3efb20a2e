"""A population as dots. Those on the same spot huddle around it, so that a crowd looks like one."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF

from engine.population import Array
from gui.theme import BEST, INDIVIDUAL, SELECTED
from gui.views.canvas import Canvas

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_SPACING = 0.42  # of a dot's width: they overlap, so as not to stray far from the true spot
_HUDDLE = 24  # the most dots around one spot; its label tells the rest
_SYMBOLS = 400  # past this many dots, specks take their place
_LABELS = 6


def draw_crowd(canvas: Canvas, points: Array, best: int | None, selected: int | None) -> Array:
    """Draw individuals at points (individuals, 2), and return where each one ended up."""
    dot = replace(INDIVIDUAL, size=INDIVIDUAL.size if len(points) <= 60 else 8)
    inside = (points >= -dot.size) & (points <= np.add((canvas.width, canvas.height), dot.size))
    shown = np.flatnonzero(inside[:, 0] & inside[:, 1])
    if best is not None and best in shown:  # first in its huddle, which puts it on the true spot
        shown = np.append(best, shown[shown != best])
    # With the first in the middle of a cell, its near twins are not split off by the cell's edge.
    order, turns, sizes = _huddles(points[shown] - points[shown[:1]] + dot.size / 2, dot.size)
    shown = shown[order]

    placed = points.copy()
    drawn = turns < _HUDDLE
    if drawn.sum() <= _SYMBOLS:
        # Like a sunflower's seeds. The star needs a wider berth than a dot.
        leaders = shown[np.arange(len(shown)) - turns]
        seats = np.where((leaders == best) & (turns > 0), turns + 3, turns)[drawn]
        spiral = _SPACING * dot.size * np.sqrt(seats) * np.exp(1j * _GOLDEN_ANGLE * seats)
        placed[shown[drawn]] = points[leaders[drawn]] + np.column_stack((spiral.real, spiral.imag))
        canvas.marks(dot, placed[shown[drawn]])
    else:
        order, turns_here, _ = _huddles(points[shown], 2)
        canvas.specks(dot, points[shown[order[turns_here < 2]]], 4)

    _label(canvas, points[shown[turns == 0]], sizes, placed[shown], dot.size)
    for mark, place in ((BEST, best), (SELECTED, selected)):
        if place is not None:
            canvas.marks(mark, placed[place])
    return placed


def nearest(placed: Array, x: float, y: float) -> int | None:
    """The individual under a click, if there is one."""
    distance = np.nan_to_num(np.hypot(*(placed - (x, y)).T), nan=np.inf)
    return int(distance.argmin()) if len(distance) and distance.min() < 16 else None


def _huddles(points: Array, cell: float) -> tuple[Array, Array, Array]:
    """An order that groups points by cell, each point's turn within its cell, and cells' counts."""
    column, row = (points // cell).astype(np.int64).T
    keys = column * 2**20 + row
    order = keys.argsort(kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-(2**40)))
    sizes = np.diff(starts, append=len(points))
    return order, np.arange(len(points)) - starts.repeat(sizes), sizes


def _label(canvas: Canvas, spots: Array, sizes: Array, dots: Array, dot: float) -> None:
    """Count the largest crowds, each on a side where the label hides nothing."""
    least = max(3, len(dots) // 30)
    taken: list[QRectF] = []
    for spot in (-sizes).argsort(kind="stable")[:_LABELS]:
        if sizes[spot] < least:
            return
        text, (x, y) = f"×{sizes[spot]:,}", spots[spot]
        width = canvas.box_for(text, x, y, bold=True).width()
        reach = _SPACING * dot * np.sqrt(min(sizes[spot], _HUDDLE) + 3) + dot
        sides = [(reach, 0), (-reach - width, 0), (-width / 2, -reach - 8), (-width / 2, reach + 8)]
        for right, down in sides:
            box = canvas.box_for(text, x + right, y + down, bold=True)
            near = np.abs(dots - (box.center().x(), box.center().y())) * 2 < (width + dot, 16 + dot)
            if not (near[:, 0] & near[:, 1]).any() and not any(map(box.intersects, taken)):
                canvas.text(text, box, "population", bold=True)
                taken.append(box)
                break
