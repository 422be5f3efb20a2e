"""One generation as a sequence of small steps, read from its record."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from engine.encodings import bits
from engine.evolution import next_generation
from engine.operators.crossover import Exchanges
from engine.operators.mutation import Flips
from engine.operators.stage import Generation, Setup
from engine.population import Array
from engine.settings import Algorithm, ByHand
from engine.snapshot import Snapshot

PAGE = 20  # rows of a table that are shown at once


class Phase(IntEnum):
    EVALUATE = 0
    SELECT = 1
    CROSS = 2
    MUTATE = 3
    SURVIVE = 4


class Step(NamedTuple):
    """A page of a table, a parent, a pair or a mutant; or, after the last of those, a summary."""

    phase: Phase
    at: int = 0


class Group(NamedTuple):
    """Some individuals of a single run."""

    genes: Array
    fitness: Array


@dataclass(frozen=True, eq=False)
class Walkthrough:
    number: int  # of the generation that breeds
    setup: Setup
    algorithm: Algorithm
    by_hand: ByHand
    generation: Generation  # the one that is bred
    shares: Array  # each old individual's chance of being any one parent
    crossed: Group  # the children before mutation; the run itself never measures these

    @classmethod
    def of(cls, snapshot: Snapshot, generation: Generation) -> "Walkthrough":
        """From a generation, and the record of the one after it."""
        setup, algorithm = snapshot.setup, snapshot.settings.algorithm_after(snapshot.number)
        stages = algorithm.stages()[: Phase.CROSS]
        with np.errstate(all="ignore"):
            halfway = next_generation(generation.previous, stages, generation.draws[:2], setup)
            genes = halfway.children.genes[0]
            score = setup.problem.score(setup.problem.evaluate(setup.genome.decode(genes)))
            shares = algorithm.selection.shares(generation.previous.score[0], setup)
        by_hand = ByHand() if snapshot.number else snapshot.settings.by_hand
        crossed = Group(genes, setup.problem.fitness(score))
        return cls(snapshot.number, setup, algorithm, by_hand, generation, shares, crossed)

    # Who takes part

    @cached_property
    def old(self) -> Group:
        return self._group(self.generation.previous)

    @property
    def parents(self) -> Array:
        """The place in the old generation of each member of the mating pool."""
        return self.generation.parents[0]

    @cached_property
    def pool(self) -> Group:
        return Group(self.old.genes[self.parents], self.old.fitness[self.parents])

    @cached_property
    def children(self) -> Group:
        return self._group(self.generation.children)

    @cached_property
    def new(self) -> Group:
        return self._group(self.generation.population)

    @property
    def survivors(self) -> Array:
        """Places in the old generation, followed by the children."""
        return self.generation.survivors[0]

    def _group(self, population: Any) -> Group:
        return Group(population.genes[0], self.setup.problem.fitness(population.score[0]))

    # What chance decided

    @property
    def selection_draw(self) -> Any:
        return self.generation.draws[0]

    @cached_property
    def exchanges(self) -> Exchanges | None:
        return next((draw for draw in self.generation.draws if isinstance(draw, Exchanges)), None)

    @cached_property
    def swaps(self) -> Array:
        """For each member of the pool, a mask of the genes that its child has from the mate."""
        return self.exchanges.masks[0] if self.exchanges else np.zeros_like(self.pool.genes)

    @cached_property
    def flips(self) -> Array:
        return next(draw.masks[0] for draw in self.generation.draws if isinstance(draw, Flips))

    @cached_property
    def mutants(self) -> Array:
        return np.flatnonzero(self.flips.any(axis=1))

    @cached_property
    def are_crossed(self) -> Array:
        """For each pair, whether its coin fell under the probability."""
        coins = self.exchanges.coins[0] if self.exchanges else np.ones(self.setup.pairs)
        return coins < getattr(self.algorithm.crossover, "probability", 0)

    def cuts(self, pair: int) -> list[int]:
        """The loci after which a pair was cut."""
        if not (self.exchanges and self.are_crossed[pair]):
            return []
        return sorted(self.exchanges.cuts[0, pair].tolist())

    def flipped(self, child: int) -> list[int]:
        """Loci, counted from 1."""
        digits = bits.unpack(self.flips[child], self.setup.genome.length)
        return (np.flatnonzero(digits) + 1).tolist()

    # The steps

    def last(self, phase: Phase) -> Step:
        pages = -(-self.setup.size // PAGE)
        pairs = self.setup.pairs if self.exchanges else 0
        return Step(
            phase, (pages - 1, len(self.parents), pairs, len(self.mutants), pages - 1)[phase]
        )

    def following(self, step: Step) -> Step | None:
        """None at the end of the generation."""
        if step < self.last(step.phase):
            return Step(step.phase, step.at + 1)
        return Step(Phase(step.phase + 1)) if step.phase < Phase.SURVIVE else None

    def preceding(self, step: Step) -> Step | None:
        if step.at:
            return Step(step.phase, step.at - 1)
        return self.last(Phase(step.phase - 1)) if step.phase else None
