"""A population as dots. Those on one spot make a larger dot, which says how many they are."""

from dataclasses import replace

import numpy as np

from engine.population import Array
from gui.theme import BEST, INDIVIDUAL, SELECTED, Mark, series
from gui.views.canvas import Canvas

_LARGEST = 38  # pixels across, for the whole population on one spot
_COUNTED = 40  # past this many spots, their counts would be clutter
_SYMBOLS = 400  # and past this many, specks take the place of dots


def draw_crowd(
    canvas: Canvas, points: Array, best: int | None, selected: int | None, islands: int = 1
) -> None:
    """Draw individuals at points (individuals, 2), in the colours of their islands."""
    if islands == 1:
        _draw_dots(canvas, points, best)
    for island, theirs in enumerate(np.split(points, islands)) if islands > 1 else ():
        # Each island's dots are a little smaller than the last's, so that none hides another.
        mark = Mark("", series(island), "circle", round(15 - 8 * island / (islands - 1)))
        theirs = theirs[np.isfinite(theirs).all(axis=1)]
        theirs = theirs[_spots(theirs, 4)[0]] if len(theirs) else theirs
        if len(theirs) * islands > _SYMBOLS:
            canvas.specks(mark, theirs, 4)
        else:
            canvas.marks(mark, theirs)
    for mark, place in ((BEST, best), (SELECTED, selected)):
        if place is not None:
            canvas.marks(mark, points[place])


def _draw_dots(canvas: Canvas, points: Array, best: int | None) -> None:
    dot = INDIVIDUAL.size if len(points) <= 60 else 8
    inside = (points >= -dot) & (points <= np.add((canvas.width, canvas.height), dot))
    shown = np.flatnonzero(inside[:, 0] & inside[:, 1])
    if best is not None and best in shown:  # first, so that it stands for its spot
        shown = np.append(best, shown[shown != best])
    firsts, counts = _spots(points[shown], dot)
    if len(firsts) > _SYMBOLS:
        canvas.specks(INDIVIDUAL, points[shown[_spots(points[shown], 2)[0]]], 4)
        firsts, counts = (each[counts > len(points) / 50] for each in (firsts, counts))

    counted = len(firsts) <= _COUNTED and len(points) < 1000
    sizes = dot + (_LARGEST - dot) * np.sqrt((counts - 1) / max(len(points) - 1, 19))
    starred = shown[firsts] == best
    sizes = sizes.clip(np.where(counts > 1, np.where(starred, 27, 17 * counted), 0)).round()
    for spot in (-counts).argsort(kind="stable"):  # the small on top of the large
        x, y = place = points[shown[firsts[spot]]]
        canvas.marks(replace(INDIVIDUAL, size=sizes[spot]), place)
        if counts[spot] > 1 and counted and not starred[spot]:
            canvas.numeral(str(counts[spot]), x, y)
    for spot in np.flatnonzero(starred & (counts > 1)):
        x, y = points[shown[firsts[spot]]]
        canvas.tag(f"×{counts[spot]:,}", x, y, sizes[spot] / 2 + 2)


def nearest(points: Array, x: float, y: float, selected: int | None) -> int | None:
    """The individual under a click. Clicking a crowd again gives its next member."""
    distance = np.nan_to_num(np.hypot(*(points - (x, y)).T), nan=np.inf)
    if not len(distance) or distance.min() > _LARGEST / 2:
        return None
    crowd = np.flatnonzero(distance <= distance.min() + 3).tolist()
    if selected in crowd:
        return int(crowd[(crowd.index(selected) + 1) % len(crowd)])
    return int(distance.argmin())


def _spots(points: Array, size: float) -> tuple[Array, Array]:
    """The first point in each cell of a grid, and how many the cell holds."""
    # With the very first in the middle of its cell, no edge splits it from its near twins.
    column, row = np.rint((points - points[:1]) / size).astype(np.int64).T
    _, firsts, counts = np.unique(column * 2**20 + row, return_index=True, return_counts=True)
    return firsts, counts
