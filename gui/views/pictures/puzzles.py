"""The queens on their board, and the phrase as it takes shape."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from engine.encodings.numbers import Letters
from engine.population import Array
from engine.problems.puzzles import Phrase, Queens
from gui.theme import Mark
from gui.views.sketch import LEFT, Sketch

BOARD_KEY = [
    Mark("Queen", "ink", "circle", 11),
    Mark("Attack", "flip", "line", 2.5),
    Mark("Where others have one", "one", "block", 13),
]
PHRASE_KEY = [Mark("Right", "one", "block", 13), Mark("Wrong", "zero", "block", 13)]

_CROWN = [(-3, 3), (-4, -2.4), (-1.8, 0), (0, -3.6), (1.8, 0), (4, -2.4), (3, 3)]  # in tenths
_SQUARES = 40  # along a side, past which they are not drawn
_LINE = 48  # letters


def draw_board(sketch: Sketch, box: QRectF, problem: Queens, rows: Array, crowd: Array) -> None:
    size, side = problem.size, min(box.width(), box.height()) - 8
    board = QRectF(box.center().x() - side / 2, box.center().y() - side / 2, side, side)
    cell, theme = side / size, sketch.theme

    def middle(column: int, row: int) -> QPointF:
        return board.topLeft() + QPointF(column + 0.5, row + 0.5) * cell

    shares = (crowd[:, :_SQUARES, None] == np.arange(_SQUARES)).sum(axis=0) / max(1, len(crowd))
    for column, row in np.ndindex(size, size) if size <= _SQUARES else ():
        square = QRectF(board.left() + column * cell, board.top() + row * cell, cell, cell)
        if (row + column) % 2:
            sketch.painter.fillRect(square, theme.color("grid"))
        if share := shares[column, row]:
            inset = cell * (1 - share**0.5) / 2
            sketch.painter.fillRect(
                square.adjusted(inset, inset, -inset, -inset), theme.color("one")
            )
    sketch.box(board, edge="border", radius=0)
    queens = [middle(column, row) for column, row in enumerate(rows.tolist())]
    for diagonal in problem.diagonals(rows):
        for one, other in pairwise(diagonal.argsort(kind="stable").tolist()):
            if diagonal[one] == diagonal[other]:
                sketch.line(queens[one], queens[other], "flip", min(2.5, max(0.5, cell / 6)))
    for queen in queens:
        if cell < 6:
            sketch.painter.fillRect(
                QRectF(queen.x() - 1.5, queen.y() - 1.5, 3, 3), theme.color("ink")
            )
        else:
            sketch.polygon([queen + QPointF(x, y) * cell / 10 for x, y in _CROWN], "ink")


def draw_phrase(sketch: Sketch, box: QRectF, problem: Phrase, letters: Array, crowd: Array) -> None:
    """The one in large letters, and under it as many different others as there is room for."""
    genome, box = Letters(problem.alphabet, problem.wanted), box.adjusted(10, 10, -4, -4)
    lines = max(1, min(-(-genome.length // _LINE), int(box.height() / 24)))
    across = -(-genome.length // lines)
    cell = min(44, box.width() / across)
    height, left = (
        min(1.4 * max(cell, 12), box.height() / lines),
        box.center().x() - cell * across / 2,
    )
    for line, start in enumerate(range(0, genome.length, across)):
        part = Letters(problem.alphabet, problem.wanted[start : start + across])
        strip = QRectF(left, box.top() + line * height, cell * part.length, height - 2)
        sketch.genes(strip, part, letters[start : start + across])
    _, firsts = np.unique(crowd, axis=0, return_index=True)
    top = box.top() + lines * height + 8
    if lines == 1 and len(crowd) and top + 40 < box.bottom():
        sketch.text(
            QRectF(left, top, box.width(), 18), "The population, best first", 13, LEFT, "muted"
        )
        for row, place in enumerate(np.sort(firsts)[: int((box.bottom() - top - 20) // 21)]):
            sketch.genes(QRectF(left, top + 20 + 21 * row, cell * across, 19), genome, crowd[place])
