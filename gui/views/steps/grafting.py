"""Crossover and mutation of trees: the subtrees that are swapped, or regrown."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF

from engine.encodings.tree import Trees
from engine.population import Array
from engine.trees.language import Branch
from engine.wording import number
from gui.views.steps.scene import MATES, Scene
from gui.views.trees.drawing import Drawing, folded, parent_of

_CAPTION = 20
_LEGIBLE = 0.65  # scale


def draw_graft(scene: Scene, box: QRectF, pair: int) -> None:
    """The parents above and the children below. What changes places has its parent's colour."""
    walk, panels = scene.walk, []
    for side, index in enumerate((2 * pair, 2 * pair + 1)):
        start, end, first, last = map(int, walk.graft(index))
        area = QRectF(
            box.left() + side * box.width() / 2, box.top(), box.width() / 2 - 8, box.height() / 2
        )
        going = dict.fromkeys(range(start, end), MATES[side])
        caption = _caption(f"Parent {index + 1:,}", walk.pool.fitness[index])
        panels.append((area, caption, walk.pool.genes[index], going, 1.0))
        if index < walk.setup.bred:
            come = dict.fromkeys(range(start, start + last - first), MATES[1 - side])
            caption = _caption(f"Child {index + 1:,}", walk.crossed.fitness[index])
            below = area.translated(0, area.height())
            panels.append((below, caption, walk.crossed.genes[index], come, scene.time))
    _draw_panels(scene, panels)


def draw_regrowth(scene: Scene, box: QRectF, child: int) -> None:
    walk = scene.walk
    splice, is_new = walk.regrowth(child)
    start, end, first, last = map(int, splice)
    before = dict.fromkeys(range(start, end), "cut")
    before |= {} if is_new else dict.fromkeys(range(first, last), "flip")
    after = dict.fromkeys(range(start, start + last - first), "flip")
    old, new = (
        QRectF(
            box.left(),
            box.top() + row * (box.height() + 24) / 2,
            box.width(),
            box.height() / 2 - 12,
        )
        for row in (0, 1)
    )
    panels = [
        (
            old,
            _caption("Before", walk.crossed.fitness[child]),
            walk.crossed.genes[child],
            before,
            1,
        ),
        (
            new,
            _caption("After", walk.mutated.fitness[child]),
            walk.mutated.genes[child],
            after,
            scene.time,
        ),
    ]
    _draw_panels(scene, panels)
    scene.sketch.arrow(box.center() - QPointF(0, 12), box.center() + QPointF(0, 12), "flip", 2.5)


def _caption(label: str, fitness: float) -> str:
    return f"{label}: {number(fitness, 4)}"


def _ever_less(root: Branch, marked: dict[int, str]) -> Iterator[Branch]:
    """For want of room: the way to what is marked, and then just the top of that."""
    yield root
    yield folded(root, marked)
    top = parent_of(root, min(marked, default=0))
    for depth in range(6, 1, -1):
        yield folded(top, marked, depth)


def _draw_panels(
    scene: Scene, panels: list[tuple[QRectF, str, Array, dict[int, str], float]]
) -> None:
    assert isinstance(scene.genome, Trees)
    for area, caption, chromosome, roles, opacity in panels:
        root, body = scene.genome.problem.nested(chromosome), area.adjusted(0, _CAPTION, 0, -4)
        for shown in _ever_less(root, roles):
            if (drawing := Drawing(shown)).scale(body) >= _LEGIBLE:
                break
        with scene.sketch.faded(opacity):
            above = QRectF(area.left(), area.top(), area.width(), _CAPTION)
            scene.sketch.text(above, caption + " (part)" * bool(shown.place), 14, bold=True)
            drawing.draw(scene.sketch, body, roles, min(1, drawing.scale(body)))
