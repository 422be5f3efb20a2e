"""Which problem has which picture."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QRectF

from engine.population import Array
from engine.problems.knapsack import Knapsack
from engine.problems.puzzles import Phrase, Queens
from engine.problems.tours import Tour
from gui.theme import Mark
from gui.views.pictures import pack, puzzles, tour
from gui.views.sketch import Sketch


class ProblemPicture(NamedTuple):
    # It is given the problem, the chromosome to show, and some of the population, best first.
    draw: Callable[[Sketch, QRectF, Any, Array, Array], None]
    key: list[Mark]


PICTURES = {
    Tour.kind: ProblemPicture(tour.draw_tour, tour.KEY),
    Knapsack.kind: ProblemPicture(pack.draw_pack, pack.KEY),
    Queens.kind: ProblemPicture(puzzles.draw_board, puzzles.BOARD_KEY),
    Phrase.kind: ProblemPicture(puzzles.draw_phrase, puzzles.PHRASE_KEY),
}
