"""What every stage of a generation shares: draw your random choices, then apply them."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple, TypeAlias

from engine.dice import Dice
from engine.encodings.base import Genome
from engine.parameters import Kind
from engine.population import Array, Population, fittest
from engine.problems.base import Problem
from engine.trees.shapes import Splices

Draws: TypeAlias = tuple[Any, ...]  # each stage's random choices, for one generation


@dataclass(frozen=True, slots=True)
class Setup:
    """What the stages work on."""

    problem: Problem
    genome: Genome
    size: int  # of the population
    brood: int  # children in each generation
    elites: int  # on each island
    kept: int = 0  # of the brood: parents that are not crossed, but may mutate
    islands: int = 1
    horizon: int = 1  # the generations that a schedule takes

    @property
    def bred(self) -> int:
        """How many of the brood come from crossover."""
        return self.brood - self.kept

    @property
    def litter(self) -> int:
        """The most individuals that are ever made at once."""
        return max(self.size, self.brood)

    @property
    def pairs(self) -> int:
        return (self.brood - self.kept + 1) // 2

    @property
    def island(self) -> "Setup":
        """Just one of the islands, which is what the operators see."""
        size, brood, kept = (each // self.islands for each in (self.size, self.brood, self.kept))
        return replace(self, size=size, brood=brood, kept=kept, islands=1)


class Rates(NamedTuple):
    """What a rate control made of one generation."""

    coins: Array  # (runs, pairs)
    crossing: Array  # (runs, pairs): each pair's chance
    are_crossed: Array
    mutating: Array  # (runs, children): each one's chance, or each of its genes'
    similarity: Array | None = None  # (runs, pairs), if only unlike pairs may cross
    threshold: float = 1


class Regrowths(NamedTuple):
    """What mutation did to trees (runs, children)."""

    splices: Splices
    are_new: Array  # whether the part that came in was grown, or else hoisted from the same tree


@dataclass(slots=True)
class Generation:
    """One generation. The stages fill it in, and it is then the record of what they did."""

    previous: Population
    draws: Draws
    setup: Setup
    number: int = 1
    evaluations: int | Array = 0
    moves: int | Array = 0  # of local search
    spared: bool | Array = False  # the children that are unchanged parents, and not measured again
    cloned: tuple[Array, Array] | None = None  # a child that became a copy, and of whom
    shared: Array | None = None  # the scores of `previous` after fitness sharing
    rates: Rates | None = None
    grafts: Splices | None = None  # what crossover did to trees
    regrowths: Regrowths | None = None
    within: "Generation | None" = None  # on the islands, each as a run, before any migration
    missed: bool = False  # whether it was made again, and did not come out as history has it
    rounded: bool = False  # or did so but for the last digits of real numbers
    parents: Array = field(init=False, repr=False)  # places in `previous`; neighbours are mates
    copied: Array = field(
        init=False, repr=False
    )  # places in `previous` of the parents that are kept
    crossed: Population = field(init=False, repr=False)  # the children before mutation
    mutated: Population = field(init=False, repr=False)  # and before local search
    children: Population = field(init=False, repr=False)
    survivors: Array = field(init=False, repr=False)  # places in `previous` followed by `children`
    population: Population = field(init=False, repr=False)
    homes: Array = field(init=False, repr=False)  # with islands, where each was before migration

    @property
    def progress(self) -> float:
        """How far a schedule has got, from 0 to 1."""
        return min(1, self.number / self.setup.horizon)

    @property
    def merit(self) -> Array:
        """What selection goes by."""
        return self.previous.score if self.shared is None else self.shared

    @property
    def local(self) -> "Generation":
        """The record of the breeding. If there are islands, they are its runs."""
        return self.within or self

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


class Operator(Kind, Stage):
    """A stage that the user chooses."""

    encodings: ClassVar[tuple[str, ...]] = ()  # that it works on, if not on all
    is_scheduled: ClassVar[bool] = False  # whether it changes with the generation's number

    @classmethod
    def lacks(cls, setup: Setup) -> str:
        fits = not cls.encodings or setup.genome.encoding in cls.encodings
        return "" if fits else f"the {' or '.join(cls.encodings)} encoding"
