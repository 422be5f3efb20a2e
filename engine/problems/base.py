"""What a problem must tell the engine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal, Self, TypeAlias

import numpy as np

from engine.parameters import Kind
from engine.population import Array

Goal: TypeAlias = Literal["maximize", "minimize"]
Ranges: TypeAlias = Mapping[str, tuple[float, float]]

_WORST = np.array(-np.inf)  # numpy takes an array more quickly than a float
_GRID_POINTS = 1_000_000
_GRID_OPERATIONS = 20_000_000  # a long formula gets a coarser grid


@dataclass(frozen=True, eq=False)
class Optimum:
    fitness: float
    places: Array  # (optima, variables); for a bit problem, its number of ones
    label: str = "Optimum"


class Problem(Kind):
    encodings: ClassVar[tuple[str, ...]]  # that suit it; the first is the plain GA's
    best_encoding: ClassVar[str] = ""  # where the user names no method
    rounds: ClassVar[bool] = False  # whether another computer may give other last digits
    has_own_method: ClassVar[bool] = False  # whether another problem's would be of no use to it
    is_error: ClassVar[bool] = False  # whether its cost falls toward zero, by orders of magnitude
    read_with: ClassVar[tuple[str, ...]] = ()  # the parameters that `read` needs as well
    resets: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # those that go when one is edited

    @classmethod
    def read(cls, path: Path) -> dict[str, Any]:
        """The parameters that a file gives, if the problem has one called `file`."""
        raise NotImplementedError

    @classmethod
    def trimmed(cls, content: dict[str, Any], users: Sequence[Any]) -> dict[str, Any]:
        """What was read, without whatever these problems made no use of."""
        return content

    @property
    def is_seeded(self) -> bool:
        """Whether it differs from one seed to the next."""
        return False

    def seeded(self, seed: int) -> Self:
        """The problem as a run with this seed meets it."""
        return self

    @property
    def maximizes(self) -> bool:
        return True

    @property
    def deviation(self) -> float:
        """The standard deviation of the noise on each evaluation."""
        return 0

    @property
    def title(self) -> str:
        return self.label

    @property
    def direction(self) -> Goal:
        return "maximize" if self.maximizes else "minimize"

    @property
    def measure(self) -> str:
        """What the problem's value is called."""
        return "fitness" if self.maximizes else "cost"

    @property
    def reading(self) -> str:
        """The title, with nothing left to guess."""
        return self.title

    def same_as(self, other: "Problem") -> bool:
        return self is other or self.as_dict() == other.as_dict()

    def evaluate(self, solutions: Array) -> Array:
        """The fitness (...) of decoded solutions (..., variables or words), without noise."""
        raise NotImplementedError

    def rounding(self, solutions: Array) -> Array:
        """How far from ours another computer's fitness can be, beyond its last few digits."""
        return np.zeros(solutions.shape[:-1])

    def approximate(self, solutions: Array) -> Array:
        """The fitness for a picture, which must come at once."""
        return self.evaluate(solutions)

    def preview(self) -> tuple[str, dict[str, Sequence[Any]]]:
        """What was read from its file: a sentence, and some columns by their headings."""
        return "", {}

    def metrics(self, solution: Array) -> dict[str, float]:
        """Its own measures of one decoded solution."""
        return {}

    def scores(self, solution: Array) -> list[str]:
        """The same in sentences, the most telling first."""
        return []

    def cautions(self, solution: Array) -> list[str]:
        """Reasons not to rely on it."""
        return []

    def flaw(self, solution: Array) -> str:
        """What to say in its place, if it must not be given as a result."""
        return ""

    def optimum(self) -> Optimum | None:
        return None

    def recommended(self, encoding: str) -> dict[str, Any]:
        """Settings that suit the problem. They apply where the user names no method."""
        return {}

    def score(self, fitness: Array) -> Array:
        """Fitness such that higher is better, and whatever is not a finite number is worst."""
        return np.where(np.isfinite(fitness), fitness if self.maximizes else -fitness, _WORST)

    def fitness(self, score: Array) -> Array:
        """Scores in the problem's own terms, with NaN where they are invalid."""
        return np.where(np.isfinite(score), score if self.maximizes else -score, np.nan)


class NumericProblem(Problem):
    """A function of some real variables, each within a range."""

    encodings: ClassVar[tuple[str, ...]] = ("binary", "real", "integer")
    best_encoding = "real"
    rounds = True
    knows_optimum: ClassVar[bool] = False

    def rounding(self, solutions: Array) -> Array:
        # Near an optimum of zero, large terms cancel and leave their errors behind.
        return np.full(solutions.shape[:-1], 1e-12 * solutions.shape[-1])

    def ranges(self) -> Ranges:
        raise NotImplementedError

    @property
    def effort(self) -> int:
        """Roughly how many array operations an evaluation takes."""
        return 8 * len(self.ranges())

    def optimum(self) -> Optimum | None:
        return self._best_of_grid

    @cached_property
    def _best_of_grid(self) -> Optimum | None:
        """The GA's naive rival: try every point of a fine grid. Hopeless past two variables."""
        ranges = self.ranges().values()
        if len(ranges) > 2:
            return None
        steps = int(min(_GRID_POINTS, _GRID_OPERATIONS / self.effort) ** (1 / len(ranges)))
        axes = (np.linspace(low, high, steps + 1) for low, high in ranges)
        grid = np.stack(np.meshgrid(*axes, copy=False), axis=-1).reshape(-1, len(ranges))
        with np.errstate(all="ignore"):
            score = np.concatenate([self.score(self.evaluate(x)) for x in np.array_split(grid, 50)])
        fitness = float(self.fitness(score.max()))
        found = Optimum(fitness, grid[[score.argmax()]], "Optimum (by grid)")
        return None if np.isnan(fitness) else found

    def recommended(self, encoding: str) -> dict[str, Any]:
        own: dict[str, Any] = {
            "binary": {"encoding": {"gray": True}},
            "real": {"algorithm": {"mutation": {"kind": "multiscale"}}},
        }
        return {
            "stop": {"generations": min(100 * len(self.ranges()), 2000)},
            **own.get(encoding, {}),
        }


class OrderProblem(Problem):
    """A cost of putting some items in an order."""

    encodings = ("permutation",)
    is_round: ClassVar[bool] = False  # whether the last item is next to the first

    @property
    def maximizes(self) -> bool:
        return False

    def item_numbers(self) -> Sequence[int]:
        """What the user calls each item."""
        raise NotImplementedError


class BitProblem(Problem):
    """A function of a bit string, to be maximised."""

    encodings = ("binary",)

    @property
    def bits(self) -> int:
        raise NotImplementedError

    def block_sizes(self) -> list[int]:
        """The lengths of the stretches of bits that belong together."""
        return [self.bits]


class OnesProblem(BitProblem):
    """A bit problem that is best when all its bits are ones."""

    def envelope(self) -> tuple[Array, Array]:
        """The lowest and the highest fitness that is possible with 0, 1, 2, ... ones."""
        raise NotImplementedError

    def optimum(self) -> Optimum:
        return Optimum(float(self.envelope()[1][-1]), np.array([[self.bits]]))

    def recommended(self, encoding: str) -> dict[str, Any]:
        return {"stop": {"generations": max(500, 2 * self.bits), "target": self.optimum().fitness}}
