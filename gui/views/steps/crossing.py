"""Crossover: a pair's coin, its cuts, and coloured pieces changing places."""

from math import isfinite

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.encodings.tree import Trees
from engine.operators.crossover import Exchanges
from engine.wording import apart, name_loci
from gui.views.sketch import LEFT, RIGHT
from gui.views.steps.grafting import draw_graft
from gui.views.steps.scene import MATES, Scene, Table, draw_close_up, spliced

_STRIP, _GAP = 40, 8


def draw_crossing(scene: Scene) -> None:
    walk, pair = scene.walk, scene.step.at
    if scene.is_summary:
        needed, children = walk.pool.first(walk.setup.bred), walk.crossed.first(walk.setup.bred)
        pool = Table(scene, scene.part(0.02, 0.46), "Mating pool", needed)
        crossed = Table(scene, scene.part(0.54, 0.98), "After crossover", children)
        for table, done in ((pool, 0), (crossed, len(walk.parents))):
            _draw_rows(scene, table, done)
            table.draw_total()
        for row in pool.rows:
            if walk.are_crossed[row // 2]:
                pool.link(row, crossed, row, "cut")
        return
    done = min(2 * (pair + (scene.time == 1)), walk.setup.bred)
    group = spliced(walk.crossed, walk.pool, done)
    table = Table(scene, scene.part(0, 0.33), "Mating pool → children", group, 2 * pair)
    _draw_rows(scene, table, done)
    table.point_out(2 * pair, 2 * pair + 1)
    box = scene.part(0.38, 1)
    if isinstance(scene.genome, Trees):
        _draw_coin(scene, QRectF(box.left() + 90, box.top() - 8, box.width() - 180, 76), pair)
        draw_graft(scene, box.adjusted(-20, 72, 0, 0), pair)
        return
    top = box.center().y() - 185
    _draw_coin(scene, QRectF(box.left() + 90, top, box.width() - 180, 76), pair)
    _draw_pair(scene, QRectF(box.left(), top + 128, box.width(), _STRIP), pair)


def _draw_rows(scene: Scene, table: Table, done: int) -> None:
    for row in table.rows:
        swapped = scene.marked(scene.walk.swaps[row]) if row < done else 0
        table.draw(row, hues=swapped ^ row % 2, roles=MATES)
        if row < done or scene.is_summary:
            scene.sketch.cuts(table.strip(row), scene.length, scene.walk.cuts(row // 2))


def _draw_coin(scene: Scene, box: QRectF, pair: int) -> None:
    """The number that was drawn, on a scale on which the chance of crossing is shaded."""
    sketch, walk = scene.sketch, scene.walk
    coin, chance, *_ = walk.toss(pair)
    if not isfinite(coin):
        verdict = "crossed" if walk.are_crossed[pair] else "not crossed"
        sketch.text(box, f"Given by hand: {verdict}", 18, bold=True)
        return
    bar = QRectF(box.left(), box.top() + 34, box.width(), 22)
    split = bar.left() + chance * bar.width()
    under, over = QRectF(bar), QRectF(bar)
    under.setRight(split)
    over.setLeft(split)
    for part, depth, word in ((under, 0.3, "cross"), (over, 0.06, "copy")):
        sketch.box(part, sketch.theme.tint("cut", depth), radius=0)
        if part.width() > 40:
            sketch.text(part, word)
    coin_text, chance_text = apart(coin, chance)
    below = bar.translated(0, 22)
    if chance > 0.16:
        sketch.text(below, "0", 13, LEFT, "muted")
    if chance < 0.84:
        sketch.text(below, "1", 13, RIGHT, "muted")
    sketch.text(QRectF(split - 70, below.top(), 140, 22), f"probability {chance_text}", 13)
    tip = QPointF(bar.left() + coin * bar.width(), bar.top() + 5)
    sketch.polygon([tip, tip + QPointF(-8, -16), tip + QPointF(8, -16)], "ink")
    sketch.text(QRectF(tip.x() - 70, box.top(), 140, 22), f"coin {coin_text}", 17, bold=True)


def _draw_pair(scene: Scene, first: QRectF, pair: int) -> None:
    sketch, walk = scene.sketch, scene.walk
    swapped, cuts = scene.marked(walk.swaps[2 * pair]) == 1, walk.cuts(pair)
    genome, swaps = scene.genome, isinstance(walk.crossover_draw, Exchanges)
    pitch, drop = _STRIP + _GAP, 2 * _STRIP + _GAP + 54
    moving = []
    for side, index in enumerate((2 * pair, 2 * pair + 1)):
        line, genes = first.translated(0, side * pitch), walk.pool.genes[index]
        parent = draw_close_up(scene, line, f"Parent {index + 1:,}", walk.pool.fitness[index])
        sketch.genes(parent, genome, genes, side, MATES)
        is_born = index < walk.setup.bred
        fitness = walk.crossed.fitness[index] if is_born and scene.time == 1 else None
        label = f"Child {index + 1:,}" if is_born else "Not needed"
        child = draw_close_up(scene, line.translated(0, drop), label, fitness)
        if swaps:
            sketch.genes(child, genome, genes, np.where(swapped, -1, side), MATES)
            moving.append((child.translated(0, (1 - 2 * side) * pitch * scene.time), genes, side))
        elif is_born:  # it is not made of pieces that could slide
            with sketch.faded(scene.time):
                hues = scene.marked(walk.swaps[index]) ^ side
                sketch.genes(child, genome, walk.crossed.genes[index], hues, MATES)
    for box, genes, side in moving:
        sketch.genes(box, genome, genes, np.where(swapped, side, -1), MATES)

    both = parent.adjusted(0, -pitch - 8, 0, 8)
    for box in (both, both.translated(0, drop)):
        sketch.cuts(box, scene.length, cuts, 3)
    x = both.center().x() if len(cuts) != 1 else both.left() + both.width() * cuts[0] / scene.length
    label_box = QRectF(x - 200, both.top() - 24, 400, 22)
    if cuts and swaps:
        sketch.text(label_box, f"cut after {name_loci(cuts)}", 15, role="cut", bold=True)
    elif swaps and swapped.any():
        sketch.text(label_box, "swap the marked loci", 15, role="cut", bold=True)
        sketch.ticks(QRectF(both.left(), both.top() + 1, both.width(), 5), swapped)
    middle = QPointF(both.center().x(), both.bottom() + 5)
    sketch.arrow(middle, middle + QPointF(0, 28), width=2)
