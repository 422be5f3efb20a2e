"""Mutation: a child's changed genes, and the jump that they make."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt

from engine.analysis.walkthrough import Changes, Phase
from engine.encodings.tree import Trees
from engine.population import Array
from engine.wording import number
from gui import theme as look
from gui.views.axis import multiples, round_up
from gui.views.canvas import Canvas
from gui.views.pictures.catalogue import PICTURES
from gui.views.sketch import LEFT, RIGHT
from gui.views.steps.grafting import draw_regrowth
from gui.views.steps.scene import Scene, Table, draw_close_up, spliced
from gui.views.terrain import HeatMap, terrain_for

_STRIP = 34


def draw_mutation(scene: Scene) -> None:
    """Or local search, which is shown in the same way."""
    changes = scene.walk.changes[scene.step.phase]
    if scene.is_summary:
        what = "mutation" if scene.step.phase == Phase.MUTATE else "local search"
        before = Table(scene, scene.part(0.02, 0.46), f"Before {what}", changes.before)
        after = Table(scene, scene.part(0.54, 0.98), f"After {what}", changes.after)
        for table, done in ((before, 0), (after, scene.walk.setup.brood)):
            _draw_rows(scene, table, changes, done)
            table.draw_total()
        for child in changes.who[: len(before.rows)].tolist():
            before.link(child, after, child, "flip")
        return
    child = int(changes.who[scene.step.at])
    group = spliced(changes.after, changes.before, child + 1)
    table = Table(scene, scene.part(0, 0.33), "Children", group, child)
    _draw_rows(scene, table, changes, child + 1)
    table.point_out(child)

    box = scene.part(0.38, 1)
    if isinstance(scene.genome, Trees):
        draw_regrowth(scene, box.adjusted(-20, 0, 0, 0), child)
        return
    genes, fitness = (np.array([each[i][child] for each in changes[:2]]) for i in (0, 1))
    for index, label in enumerate(("Before", "After")):
        line = QRectF(box.left(), box.top() + 6 + index * (_STRIP + 8), box.width(), _STRIP)
        strip = draw_close_up(scene, line, label, fitness[index])
        scene.sketch.genes(strip, scene.genome, genes[index])
        scene.sketch.rings(strip, scene.marked(changes.masks[child]), scene.genome)
    problem, below = scene.walk.setup.problem, box.adjusted(0, 2 * _STRIP + 24, 0, 0)
    if not (picture := PICTURES.get(problem.kind)):
        _draw_jump(scene, below.adjusted(56, 20, -10, -38), genes, fitness)
        return
    below.setWidth(below.width() / 2 - 18)
    for index in (0, 1):
        part = below.translated(index * (below.width() + 36), 0)
        picture.draw(scene.sketch, part, problem, genes[index], genes[:0])
    gap = QPointF(below.right() + 6, below.center().y())
    scene.sketch.arrow(gap, gap + QPointF(26, 0), "flip", 2.5)


def _draw_rows(scene: Scene, table: Table, changes: Changes, done: int) -> None:
    for row in table.rows:
        table.draw(row)
        if row < done:
            scene.sketch.rings(table.strip(row), scene.marked(changes.masks[row]), scene.genome)


def _draw_jump(scene: Scene, box: QRectF, genes: Array, fitness: Array) -> None:
    sketch, genome, axes = scene.sketch, scene.genome, (0, 1)
    if len(genome.names) > 2:  # the two variables that moved the most
        moves = np.abs(np.subtract(*genome.decode(genes))) / genome.extent
        axes = tuple(sorted(np.argsort(-moves, kind="stable")[:2].tolist()))
    terrain = terrain_for(scene.walk.setup, axes, genome.decode(genes[0]), "the child")
    y_span = terrain.y_span(fitness)
    _draw_axes(scene, box, (terrain.x_label, terrain.y_label), terrain.x_span, y_span)

    painter = sketch.painter
    painter.save()
    painter.translate(box.topLeft())
    painter.setClipRect(QRectF(0, 0, box.width(), box.height()), Qt.ClipOperation.IntersectClip)
    exact = not isinstance(terrain, HeatMap)
    canvas = Canvas(painter, sketch.theme, box.width(), box.height(), terrain.x_span, y_span, exact)
    terrain.draw(canvas)
    points = np.nan_to_num(
        canvas.pixels(*terrain.places(genome, genes, fitness)), nan=box.height() - 8
    )
    start, end = (QPointF(*point) for point in points.tolist())
    now = start + (end - start) * scene.time
    if (reach := QLineF(start, now).length()) > 20:
        way = (now - start) / reach
        sketch.arrow(start + way * 9, now - way * 10, "flip", 2.5)
    sketch.mark(look.BEFORE, start)
    sketch.mark(look.AFTER, now)
    painter.restore()


def _draw_axes(
    scene: Scene,
    box: QRectF,
    labels: tuple[str, str],
    x_span: tuple[float, float],
    y_span: tuple[float, float],
) -> None:
    sketch = scene.sketch
    sketch.line(box.bottomLeft(), box.bottomRight(), "terrain")
    sketch.line(box.bottomLeft(), box.topLeft(), "terrain")
    for value in multiples(round_up((x_span[1] - x_span[0]) / 7), *x_span):
        x = box.left() + box.width() * (value - x_span[0]) / (x_span[1] - x_span[0])
        sketch.line(QPointF(x, box.bottom()), QPointF(x, box.bottom() + 4), "terrain")
        sketch.text(QRectF(x - 40, box.bottom() + 4, 80, 16), number(value), 13)
    for value in multiples(round_up((y_span[1] - y_span[0]) / 6), *y_span):
        y = box.bottom() - box.height() * (value - y_span[0]) / (y_span[1] - y_span[0])
        sketch.line(QPointF(box.left() - 4, y), QPointF(box.left(), y), "terrain")
        sketch.text(QRectF(box.left() - 62, y - 8, 56, 16), number(value), 13, RIGHT)
    sketch.text(QRectF(box.left(), box.bottom() + 19, box.width(), 16), labels[0])
    sketch.text(QRectF(box.left() - 40, box.top() - 20, 200, 16), labels[1], align=LEFT)
