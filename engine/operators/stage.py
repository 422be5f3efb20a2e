"""What every stage of a generation shares: draw your random choices, then apply them."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, TypeAlias

from engine.dice import Dice
from engine.encodings.binary import BitString
from engine.population import Array, Population, fittest
from engine.problems.base import Problem

Draws: TypeAlias = tuple[Any, ...]  # each stage's random choices, for one generation


@dataclass(frozen=True, slots=True)
class Setup:
    """What the stages work on."""

    problem: Problem
    genome: BitString
    size: int  # of the population
    brood: int  # children in each generation
    elites: int

    @property
    def pairs(self) -> int:
        return (self.brood + 1) // 2


@dataclass(slots=True)
class Generation:
    """One generation. The stages fill it in, and it is then the record of what they did."""

    previous: Population
    draws: Draws
    evaluations: int | Array = 0
    missed: bool = False  # whether it was made again, and did not come out as history has it
    parents: Array = field(init=False)  # places in `previous`; neighbours are mates
    children: Population = field(init=False)
    survivors: Array = field(init=False)  # places in `previous` followed by `children`
    population: Population = field(init=False)

    def champions(self, runs: Array) -> Array:
        """In some of the runs, the genes of the best, even a child that did not survive."""
        seen = self.population.of(runs).join(self.children.of(runs))
        return seen.take(fittest(seen.score, 1)).genes[:, 0]


class NoDraw(NamedTuple):
    """The record of a stage that leaves nothing to chance."""


class Stage:
    """A step in making a generation."""

    stream: ClassVar[str] = "choices"

    def draw(self, dice: Dice, setup: Setup) -> tuple[Array, ...]:
        """Make the random choices, without seeing the population, as a NamedTuple of arrays.

        Each array is (generations, runs, ...): many generations are drawn ahead at once.
        """
        return NoDraw()

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        """Fill in this stage's part, given one generation's choices (runs, ...). No chance here."""
        raise NotImplementedError
