"""Selection: the population, the wheel, tournament or ranks that choose from it, and the pool."""

from itertools import pairwise
from math import copysign, cos, sin, tau

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPen

from engine.operators.selection import Contests, Courtships, StochasticUniversal, Truncation
from engine.operators.wheel import Spins
from engine.population import fittest
from engine.wording import number, percent
from gui import theme as look
from gui.views.sketch import LEFT, RIGHT
from gui.views.steps.scene import Scene, Table

_SLICES = 360  # past this many, neighbours share a shade
_CARDS = 8
_BARS = 100


def draw_selection(scene: Scene) -> None:
    walk, index = scene.walk, scene.step.at
    winner = None if scene.is_summary else int(walk.parents[index])
    filled = index + (scene.time == 1)
    title, focus = f"Generation {walk.number:,}", (0 if winner is None else index)
    old = Table(scene, scene.part(0, 0.35), title, walk.old, winner or 0, after=["Share", "Copies"])
    pool = Table(scene, scene.part(0.7, 1), "Mating pool", walk.pool, focus, after=["From"])
    copies = np.bincount(walk.parents[:filled], minlength=walk.setup.size)
    for row in old.rows:
        share = percent(walk.shares[row]) if np.isfinite(walk.shares[row]) else ""
        old.draw(row, after=[share, str(copies[row]) if copies[row] or winner is None else ""])
    for row in pool.rows:
        if row < filled:
            pool.draw(row, after=[str(walk.parents[row] + 1)])
        else:
            pool.draw_empty(row)
    old.draw_total()
    if winner is None:
        pool.draw_total()
        for row in pool.rows:
            old.link(int(walk.parents[row]), pool, row)
        return
    if scene.time == 1:
        old.point_out(winner)
    pool.point_out(index)
    draw, box = walk.selection_draw, scene.part(0.37, 0.68)
    if isinstance(draw, Spins):
        _draw_wheel(scene, box, draw, winner)
    elif isinstance(draw, Contests):
        _draw_tournament(
            scene, box, draw.contestants[index].tolist(), winner, f"Tournament {index + 1:,}"
        )
    elif isinstance(draw, Courtships) and index % 2:
        duels = draw.contestants[2 * index - 1 : 2 * index + 2].tolist()
        suitors = [max(duel, key=walk.merit.__getitem__) for duel in duels]
        _draw_tournament(scene, box, suitors, winner, f"The suitor most like parent {index:,}")
    elif isinstance(draw, Courtships):
        _draw_tournament(scene, box, draw.contestants[2 * index].tolist(), winner, "A duel")
    else:
        _draw_ranks(scene, box, winner)


def _draw_wheel(scene: Scene, box: QRectF, draw: Spins, winner: int) -> None:
    sketch, walk, index = scene.sketch, scene.walk, scene.step.at
    painter, theme, spins = sketch.painter, sketch.theme, draw.spins
    radius, centre = min(box.width() / 2 - 30, box.height() / 2 - 56), box.center()
    # Stochastic universal selection turns the wheel once, and has a pointer for every parent.
    has_many = isinstance(walk.algorithm.selection, StochasticUniversal) and not walk.by_hand.draws
    stop = spins.min() if has_many else spins[index]
    start = spins[index - 1] if index else 0
    turned = stop - (1 - scene.time) * (0 if has_many and index else 1 + (stop - start) % 1)

    def at(share: float, reach: float) -> QPointF:
        angle = tau * (share - turned)
        return centre + QPointF(sin(angle), -cos(angle)) * reach

    def wedge(first: float, last: float) -> QPainterPath:
        path = QPainterPath(centre)
        disc = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        path.arcTo(disc, 90 - 360 * (first - turned), -360 * (last - first))
        path.closeSubpath()
        return path

    ends = np.append(0, walk.shares.cumsum())
    edges = ends[np.unique(np.linspace(0, len(ends) - 1, _SLICES + 1).astype(int))]
    for place, (first, last) in enumerate(pairwise(edges)):
        painter.fillPath(wedge(first, last), theme.tint("population", (0.18, 0.42)[place % 2]))
        if len(edges) <= 60:
            sketch.line(centre, at(first, radius), "paper", 1.5)
    if has_won := scene.time == 1:
        painter.setPen(QPen(theme.color("population"), 1))
        painter.setBrush(theme.color("population"))
        painter.drawPath(wedge(ends[winner], ends[winner + 1]))
    for place in np.flatnonzero(walk.shares > 0.022).tolist():
        middle = at(ends[place] + walk.shares[place] / 2, 0.8 * radius)
        role, size = "paper" if has_won and place == winner else "ink", 9 + 150 * walk.shares[place]
        sketch.text(_around(middle, 60), str(place + 1), min(22, size), role=role)
    for share in (0, 0.25, 0.5, 0.75):
        sketch.line(at(share, radius), at(share, radius + 5), "muted", 1.5)
        if min((share - turned) % 1, (turned - share) % 1) > 0.04 and not has_many:
            sketch.text(_around(at(share, radius + 18), 40), f"{share:g}", 12, role="muted")

    def draw_pointer(share: float, size: float, role: str) -> None:
        spread = size / radius / tau / 2.6
        corners = (at(share + side * spread, radius + size - 6) for side in (-1, 1))
        sketch.polygon([at(share, radius - 6), *corners], role)

    for spin in spins.tolist() if has_many and len(spins) <= 200 else ():
        draw_pointer(spin - stop + turned, 14, "terrain")
    draw_pointer(share := spins[index] - stop + turned, 26, "ink")
    # The reading is above the wheel or below it, whichever is nearer to its pointer.
    reach = at(share, radius) - centre
    spot = centre + QPointF(0.9 * reach.x(), copysign(radius + 38, reach.y()))
    sketch.text(_around(spot, 120), number(share % 1 or 1, 3), 20, bold=True)


def _draw_tournament(
    scene: Scene, box: QRectF, rivals: list[int], winner: int, heading: str
) -> None:
    sketch, fitness = scene.sketch, scene.walk.old.fitness
    shown, more = rivals[:_CARDS], len(rivals) - _CARDS
    if winner not in shown:
        shown[-1] = winner
    pitch = min(54, (box.height() - 70) / len(shown))
    top = box.center().y() - pitch * len(shown) / 2
    sketch.text(QRectF(box.left(), top - 32, box.width(), 26), heading, 16, bold=True)
    for place, rival in enumerate(shown):
        card = QRectF(box.left() + 16, top + place * pitch, box.width() - 32, pitch - 8)
        wins = place == shown.index(winner) and scene.time == 1
        with sketch.faded(float(np.clip(scene.time * len(shown) - place, 0, 1))):
            sketch.box(card, sketch.theme.tint("population", 0.42 if wins else 0.12), "ink" * wins)
            inside = card.adjusted(36, 0, -12, 0)
            sketch.text(inside, f"Individual {rival + 1:,}", 17, LEFT, bold=wins)
            sketch.text(inside, number(fitness[rival], 5), 17, RIGHT, bold=wins)
        if wins:
            sketch.mark(look.BEST, QPointF(card.left() + 18, card.center().y()))
    if more > 0:
        below = QRectF(box.left(), top + len(shown) * pitch, box.width(), 20)
        sketch.text(below, f"and {more:,} more", role="muted")


def _draw_ranks(scene: Scene, box: QRectF, winner: int) -> None:
    """A bar for each individual, from the best down."""
    sketch, walk = scene.sketch, scene.walk
    score, size = walk.merit[None], walk.setup.size
    ladder = fittest(score, size)[0]
    valid = score[np.isfinite(score)] / 2
    low, high = valid.min(initial=np.inf), valid.max(initial=-np.inf)
    sketch.text(QRectF(box.left(), box.top(), box.width(), 22), "From best to worst", 16, bold=True)
    box = box.adjusted(44, 41, -20, -26)
    pitch = min(44, box.height() / min(size, _BARS)) * min(size, _BARS) / size
    rank = int((ladder == winner).argmax())
    for place in [*range(0, size, -(-size // _BARS)), rank]:
        value = score[0, ladder[place]] / 2
        share = max(0, (value - low) / (high - low)) if high > low else float(np.isfinite(value))
        height = max(pitch, box.height() / _BARS)
        bar = QRectF(
            box.left(), box.top() + place * pitch, 6 + share * (box.width() - 6), height * 0.85
        )
        wins = place == rank and scene.time == 1
        sketch.box(bar, sketch.theme.tint("population", 1 if wins else 0.3), radius=1)
        if pitch >= 13 or wins:
            label = QRectF(bar.left() - 52, bar.top(), 46, bar.height())
            sketch.text(label, str(ladder[place] + 1), 14, RIGHT, bold=wins)
    if isinstance(selection := walk.algorithm.selection, Truncation):
        y = box.top() + (selection.breeders(walk.setup) - 0.08) * pitch
        sketch.line(QPointF(box.left() - 30, y), QPointF(box.right() + 10, y), "ink", 1.5)
        sketch.text(QRectF(box.left(), y + 2, box.width() + 10, 18), "↑ may breed", 13, RIGHT)


def _around(point: QPointF, width: float) -> QRectF:
    return QRectF(point.x() - width / 2, point.y() - 12, width, 24)
