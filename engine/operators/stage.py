"""What every stage of a generation shares: draw your random choices, then apply them."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

from engine.dice import Dice
from engine.encodings.binary import BitString
from engine.population import Array, Population
from engine.problems.base import Problem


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
    draws: tuple[Any, ...]  # each stage's random choices
    evaluations: int | Array = 0
    parents: Array = field(init=False)  # places in `previous`; neighbours are mates
    children: Population = field(init=False)
    survivors: Array = field(init=False)  # places in `previous` followed by `children`
    population: Population = field(init=False)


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
