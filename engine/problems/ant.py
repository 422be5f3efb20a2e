"""An ant that is to eat a broken trail of food. It sees only the square in front of it."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Annotated, Any, NamedTuple

import numpy as np

from engine import __version__
from engine.parameters import Parameter
from engine.population import Array
from engine.problems.trees import Program
from engine.trees.language import ACTION, Branch, Language, Nodes, Symbol, nodes_of

SIDE = 32  # squares; the edges wrap round
HEADINGS = ((0, 1), (1, 0), (0, -1), (-1, 0))  # east, south, west and north, in rows and columns

_FOOD = 80
# A state is 4 x the square + the heading. This is the state after a move.
_AHEAD = [
    4 * ((row + down) % SIDE * SIDE + (column + across) % SIDE) + heading
    for row in range(SIDE)
    for column in range(SIDE)
    for heading, (down, across) in enumerate(HEADINGS)
]
MOVE, LEFT, RIGHT, IF_FOOD, BOTH, ALL_THREE, TWICE = range(1, 8)
_COUNTS = (2, 3, 4)


class Trail(NamedTuple):
    squares: list[int]  # in order
    food: frozenset[int]


class Ant(Program):
    """Evolve a program that leads an ant along a broken trail of food. Its cost is what is left."""

    kind = "ant"
    label = "Ant on a trail"

    trail: Annotated[int, Parameter("Trail", "Another number lays another trail.", 0, 10**9)] = 1
    steps: Annotated[
        int,
        Parameter(
            "Steps", "How many moves and turns the ant may make.", 1, 5000, usual="400 to 600"
        ),
    ] = 500

    @property
    def title(self) -> str:
        return f"An ant on trail {self.trail}"

    @property
    def reading(self) -> str:
        return f"the food that an ant leaves on trail {self.trail}"

    def language(self) -> Language:
        language = Language(ACTION)
        for name in ("move", "left", "right"):
            language.add([_symbol(name, 0, name)])
        language.add([_symbol("if food", 2, "if_food({0}, {1})")], weight=2)
        language.add([_symbol("do", 2, "do({0}, {1})")], weight=1.5)
        language.add([_symbol("do", 3, "do({0}, {1}, {2})")])
        repeats = (_symbol(f"{count} times", 1, f"repeat({count}, {{0}})") for count in _COUNTS)
        language.add(repeats, weight=0.5)
        return language

    def walk(self, nodes: Nodes, whole: bool = False) -> tuple[list[int], set[int]]:
        """The states that it passes through, and the food that it leaves.

        The program is run again and again. Once it starts as it did before, with nothing eaten in
        between, it is going round in circles, and only a `whole` walk goes on.
        """
        food, states, most = set(lay_trail(self.trail).food), [0], self.steps

        def run(branch: Branch) -> None:
            node, state = nodes[branch.place], states[-1]
            if len(states) > most or not food:
                return
            if node == MOVE:
                states.append(_AHEAD[state])
                food.discard(_AHEAD[state] >> 2)
            elif node <= RIGHT:
                states.append(state & ~3 | state + (1 if node == RIGHT else 3) & 3)
            elif node == IF_FOOD:
                run(branch.children[_AHEAD[state] >> 2 not in food])
            else:
                for child in branch.children * (1 if node < TWICE else _COUNTS[node - TWICE]):
                    run(child)

        program, starts = self.bench.language.nested(nodes), set()
        while len(states) <= most and food and (whole or (states[-1], len(food)) not in starts):
            starts.add((states[-1], len(food)))
            run(program)
        return states, food

    def errors(self, trees: Sequence[Nodes]) -> Array:
        return np.array([len(self.walk(nodes)[1]) for nodes in trees])

    def metrics(self, solution: Array) -> dict[str, float]:
        states, left = self.walk(nodes_of(solution), whole=True)
        eaten = len(lay_trail(self.trail).food) - len(left)
        return {"eaten": eaten, "steps": len(states) - 1} | super().metrics(solution)

    def listing(self, chromosome: Array) -> str:
        return "\n".join(
            _lines(self.nested(chromosome), "{}", "if food ahead:", "repeat {} times:")
        )

    def python(self, chromosome: Array) -> str:
        forms = ("ant.{}()", "if ant.food_ahead():", "for _ in range({}):")
        return (
            f'"""A program that Evolectern {__version__} evolved."""\n\n\ndef act(ant):\n'
            '    """Call it again and again. The ant has move, left, right and food_ahead."""\n'
            + "".join(f"    {line}\n" for line in _lines(self.nested(chromosome), *forms))
        )

    def recommended(self, encoding: str) -> dict[str, Any]:
        stop = {"generations": 100, "stall": 30} | ({} if self.parsimony else {"target": 0})
        return super().recommended(encoding) | {"stop": stop}


def _symbol(label: str, arity: int, text: str) -> Symbol:
    return Symbol(label, ACTION, (ACTION,) * arity, lambda *_: None, text, text)


def _lines(branch: Branch, action: str, test: str, loop: str) -> Iterator[str]:
    label = branch.symbol.label
    blocks = [list(_lines(child, action, test, loop)) for child in branch.children]
    if not blocks:
        yield action.format(label)
    headings = [test, "else:"] if label == "if food" else [loop.format(label[0])]
    for index, block in enumerate(blocks):
        if label != "do":
            yield headings[index]
        yield from (line if label == "do" else f"    {line}" for line in block)


@cache
def lay_trail(seed: int) -> Trail:
    """It starts in front of the ant, never touches itself, and has more gaps as it goes on.

    The first square after a turn always has food, so an ant that looks both ways can follow it.
    """
    random = np.random.default_rng(seed)
    while True:
        squares, state = [0], 0
        food: set[int] = set()
        for _ in range(200):
            turns = [0] if len(squares) == 1 else [1, 3]
            ahead = state & ~3 | state + turns[int(random.random() * len(turns))] & 3
            leg = [ahead := _AHEAD[ahead] for _ in range(3 + int(random.random() * 7))]
            if _is_clear([each >> 2 for each in leg], squares):
                gappiness = 0.5 * len(food) / _FOOD
                food |= {each >> 2 for each in leg if each == leg[0] or random.random() > gappiness}
                squares, state = squares + [each >> 2 for each in leg], leg[-1]
            if len(food) >= _FOOD:
                return Trail(squares[1:], frozenset(food))


def _is_clear(leg: list[int], squares: list[int]) -> bool:
    """Whether it stays off the edges, and more than two squares from the older trail."""
    rows, columns = np.divmod([squares[-1], *leg], SIDE)
    if max(np.abs(np.diff(rows)).max(), np.abs(np.diff(columns)).max()) > 1:
        return False
    old_rows, old_columns = np.divmod(np.array(squares[:-3], int), SIDE)
    apart = np.abs(rows[1:, None] - old_rows) + np.abs(columns[1:, None] - old_columns)
    return bool(
        (apart > 2).all()
        and rows[-1] + (len(squares) == 1) > 0
        and max(rows[-1], columns[-1]) < SIDE - 1
    )
