"""A knapsack and its items. An item is as wide as its weight, and its area is its value."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.encodings import bits
from engine.population import Array
from engine.problems.knapsack import Knapsack
from engine.wording import counted, number
from gui.theme import Mark
from gui.views.sketch import LEFT, RIGHT, Sketch

KEY = [
    Mark("Packed", "best", "block", 13),
    Mark("Packed by others, stronger if by many", "one", "block", 13),
    Mark("Capacity", "ink", "bar", 15),
]
_DRAWN = 1500  # items; the rest would be narrower than a pixel


def draw_pack(sketch: Sketch, box: QRectF, problem: Knapsack, pack: Array, crowd: Array) -> None:
    items, packed = problem.items, bits.unpack(pack, problem.bits) == 1
    with np.errstate(all="ignore"):
        worth = np.nan_to_num(items.values / items.weights, posinf=0)
    order = np.argsort(-worth, kind="stable")
    box = box.adjusted(12, 6, -4, -4)
    value, weight = (float(each) for each in problem.totals(pack))
    verdict = "too heavy" if weight > items.limit else f"worth {number(value)}"
    heading = (
        f"{counted(int(packed.sum()), 'item')}, weighing {number(weight)} of "
        f"{number(items.capacity)}: {verdict}"
    )
    role = "error" if weight > items.limit else "ink"
    sketch.text(QRectF(box.left(), box.top(), box.width(), 20), heading, 15, LEFT, role, bold=True)

    sack = QRectF(box.left(), box.top() + 24, box.width() - 4, min(40, box.height() / 5))
    scale = sack.width() / max(items.capacity, weight, 1e-300)
    sketch.box(sack, sketch.theme.color("ground"), radius=0)
    inside = order[packed[order]]
    for item, left, right in _laid_out(inside, items.weights * scale):
        _draw_item(
            sketch,
            problem,
            item,
            QRectF(sack.left() + left, sack.top(), right - left, sack.height()),
            "best",
            0.75,
        )
    x = sack.left() + items.capacity * scale
    sketch.line(QPointF(x, sack.top() - 4), QPointF(x, sack.bottom() + 4), "ink", 3)

    shelf = QRectF(box.left(), sack.bottom() + 12, box.width(), box.bottom() - sack.bottom() - 32)
    popularity = bits.ones_per_locus(crowd, problem.bits) / len(crowd) if len(crowd) else 0 * worth
    tallest = max(np.quantile(worth, 0.97), 1e-300)
    widths = items.weights * shelf.width() / max(items.weights.sum(), 1e-300)
    for item, left, right in _laid_out(order, widths):
        height = shelf.height() * min(1, max(0.02, worth[item] / tallest))
        bar = QRectF(shelf.left() + left, shelf.bottom() - height, right - left, height)
        shade = (
            ("best", 0.75)
            if packed[item]
            else ("population", 0.1 + round(0.5 * popularity[item], 1))
        )
        _draw_item(sketch, problem, item, bar, *shade)
    caption = QRectF(shelf.left(), shelf.bottom() + 3, shelf.width(), 16)
    sketch.text(
        caption, "All items: width is weight, and height is value for weight", 13, RIGHT, "muted"
    )


def _laid_out(order: Array, widths: Array) -> list[tuple[int, float, float]]:
    """Each item with its left and right edge. Past a point, one stands for its neighbours."""
    step = 1 + len(order) // _DRAWN
    edges = np.append(0, widths[order].cumsum())
    edges = np.append(edges[:-1:step], edges[-1]).tolist()
    return list(zip(order[::step].tolist(), edges, edges[1:], strict=False))


def _draw_item(
    sketch: Sketch, problem: Knapsack, item: int, bar: QRectF, role: str, depth: float
) -> None:
    gap = 1 if bar.width() > 4 else -0.3
    sketch.painter.fillRect(bar.adjusted(0, 0, -gap, 0), sketch.theme.tint(role, depth))
    if bar.width() >= 6 + 7 * len(str(item + 1)):
        label = QRectF(bar.left(), bar.bottom() - 20, bar.width() - 1, 20)
        is_named = problem.labels and bar.width() > 36
        sketch.text(
            label, problem.labels[item] if problem.labels and is_named else str(item + 1), 12
        )
