"""One generation as a sequence of small steps, read from its record."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from engine.analysis.origins import swaps_of
from engine.operators.evaluation import true_score
from engine.operators.stage import Generation, Setup, Stage
from engine.population import Array, Population
from engine.settings import Algorithm, ByHand
from engine.snapshot import Snapshot
from engine.trees.shapes import Splices

PAGE = 20  # rows of a table that are shown at once


class Phase(IntEnum):
    EVALUATE = 0
    SELECT = 1
    CROSS = 2
    MUTATE = 3
    IMPROVE = 4
    SURVIVE = 5


class Step(NamedTuple):
    """A page of a table, a parent, a pair or a mutant; or, after the last of those, a summary."""

    phase: Phase
    at: int = 0


class Group(NamedTuple):
    """Some individuals of a single run."""

    genes: Array
    fitness: Array

    def first(self, count: int) -> "Group":
        return Group(self.genes[:count], self.fitness[:count])


class Toss(NamedTuple):
    """A pair crosses if its coin is under its chance, unless it is as similar as the threshold."""

    coin: float
    chance: float
    similarity: float = np.nan
    threshold: float = 1


class Changes(NamedTuple):
    before: Group
    after: Group
    masks: Array
    who: Array  # the children that changed


@dataclass(frozen=True, eq=False)
class Walkthrough:
    number: int  # of the generation that breeds
    algorithm: Algorithm
    by_hand: ByHand
    whole: Generation  # the one that is bred
    halfway: tuple[Array, Array]  # scores before and after mutation, which no run measures
    island: int = 0  # the one that is shown

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, snapshot: Snapshot, whole: Generation) -> "Walkthrough":
        """From a generation, and the record of the one after it."""
        algorithm, local = snapshot.settings.algorithm_after(snapshot.number), whole.local
        crossed, mutated = true_score(local.crossed.genes, local.setup), local.children.score
        if algorithm.improves:
            mutated = true_score(local.mutated.genes, local.setup)
        by_hand = ByHand() if snapshot.number else snapshot.settings.by_hand
        return cls(snapshot.number, algorithm, by_hand, whole, (crossed, mutated))

    @property
    def generation(self) -> Generation:
        """Its runs are the islands."""
        return self.whole.local

    @property
    def setup(self) -> Setup:
        return self.whole.setup

    # Who takes part

    @cached_property
    def old(self) -> Group:
        return self._group(self.generation.previous)

    @property
    def score(self) -> Array:
        """Of the old generation."""
        return self.generation.previous.score[self.island]

    @property
    def merit(self) -> Array:
        """What selection goes by."""
        return self.generation.merit[self.island]

    @cached_property
    @np.errstate(all="ignore")
    def shares(self) -> Array:
        """Each old individual's chance of being any one parent."""
        return self.algorithm.selection.shares(self.merit, self.setup)

    @property
    def parents(self) -> Array:
        """The place in the old generation of each member of the mating pool."""
        return self.generation.parents[self.island]

    @cached_property
    def pool(self) -> Group:
        return Group(self.old.genes[self.parents], self.old.fitness[self.parents])

    @cached_property
    def crossed(self) -> Group:
        """The children before mutation, followed by any parents that mutate with them."""
        return self._group(Population(self.generation.crossed, score=self.halfway[0]))

    @cached_property
    def mutated(self) -> Group:
        return self._group(Population(self.generation.mutated, score=self.halfway[1]))

    @cached_property
    def children(self) -> Group:
        return self._group(self.generation.children)

    @cached_property
    def new(self) -> Group:
        """Before any migration."""
        return self._group(self.generation.population)

    @property
    def survivors(self) -> Array:
        """Places in the old generation, followed by the children."""
        return self.generation.survivors[self.island]

    @property
    def arrivals(self) -> Array:
        """For each place, the island that a migrant comes to it from, or else -1."""
        if not self.whole.within:
            return np.full(self.setup.size, -1)
        origins = self.whole.homes.reshape(-1, self.setup.size)[self.island] // self.setup.size
        return np.where(origins == self.island, -1, origins)

    def _group(self, population: Population) -> Group:
        score = population.score[self.island]
        return Group(population.genes[self.island], self.setup.problem.fitness(score))

    # What chance decided

    def draw_of(self, operator: Stage) -> Any:
        """The record of the selection or the crossover, on this island."""
        stages = self.algorithm.stages(replace(self.setup, islands=len(self.generation.parents)))
        record = self.generation.draws[[*map(type, stages)].index(type(operator))]
        return type(record)(*(array[self.island] for array in record))

    @cached_property
    def selection_draw(self) -> Any:
        return self.draw_of(self.algorithm.selection)

    @cached_property
    def crossover_draw(self) -> Any:
        """Empty if there is no crossover."""
        return self.draw_of(self.algorithm.crossover)

    def toss(self, pair: int) -> Toss:
        if not (rates := self.generation.rates):
            return Toss(
                self.crossover_draw.coins[pair], getattr(self.algorithm.crossover, "probability", 0)
            )
        at = self.island, pair
        similarity = np.nan if rates.similarity is None else rates.similarity[at]
        return Toss(rates.coins[at], rates.crossing[at], similarity, rates.threshold)

    @cached_property
    def are_crossed(self) -> Array:
        if not self.crossover_draw:
            return np.zeros(self.setup.pairs, bool)
        if rates := self.generation.rates:
            return rates.are_crossed[self.island]
        return self.algorithm.crossover.are_crossed(self.crossover_draw)

    @cached_property
    def swaps(self) -> Array:
        """For each child of crossover, a mask of the genes that it has from the mate."""
        return swaps_of(self.generation, self.island, np.arange(self.setup.bred))

    def cuts(self, pair: int) -> list[int]:
        """The loci after which a pair was cut."""
        if not (self.are_crossed[pair] and hasattr(self.crossover_draw, "cuts")):
            return []
        return sorted(self.crossover_draw.cuts[pair].tolist())

    @cached_property
    def changes(self) -> dict[Phase, Changes]:
        """What mutation did, and what local search did."""
        groups = {
            Phase.MUTATE: (self.crossed, self.mutated),
            Phase.IMPROVE: (self.mutated, self.children),
        }
        found = {}
        for phase, (before, after) in groups.items():
            masks = self.setup.genome.differences(before.genes, after.genes)
            found[phase] = Changes(before, after, masks, np.flatnonzero(masks.any(axis=1)))
        return found

    def graft(self, child: int) -> Splices:
        """Which part of a tree gave way to which of its mate's, if it was crossed."""
        assert self.generation.grafts
        splice = self.generation.grafts.at(self.island, child)
        return Splices(*(each * self.are_crossed[child // 2] for each in splice))

    def regrowth(self, child: int) -> tuple[Splices, bool]:
        """The same for a tree that mutated, and whether the part that came in is new."""
        if regrowths := self.generation.regrowths:
            at = self.island, child
            return regrowths.splices.at(*at), bool(regrowths.are_new[at])
        sizes = (np.count_nonzero(each.genes[child]) for each in (self.crossed, self.mutated))
        return Splices(*np.array([0, next(sizes), 0, next(sizes)])), True

    # The steps

    @property
    def phases(self) -> list[Phase]:
        return [phase for phase in Phase if phase != Phase.IMPROVE or self.algorithm.improves]

    def beside(self, phase: Phase, direction: int) -> Phase | None:
        """The next stage, or the one before, unless that is in another generation."""
        place = self.phases.index(phase) + direction
        return self.phases[place] if 0 <= place < len(self.phases) else None

    def last(self, phase: Phase) -> Step:
        if phase in self.changes:
            return Step(phase, len(self.changes[phase].who))
        ends = {
            Phase.EVALUATE: (self.setup.size - 1) // PAGE,
            Phase.SELECT: len(self.parents),
            Phase.CROSS: self.setup.pairs if self.crossover_draw else 0,
            Phase.SURVIVE: (self.setup.litter - 1) // PAGE,
        }
        return Step(phase, ends[phase])

    def following(self, step: Step) -> Step | None:
        """None at the end of the generation."""
        if step < self.last(step.phase):
            return Step(step.phase, step.at + 1)
        return None if (phase := self.beside(step.phase, 1)) is None else Step(phase)

    def preceding(self, step: Step) -> Step | None:
        if step.at:
            return Step(step.phase, step.at - 1)
        return None if (phase := self.beside(step.phase, -1)) is None else self.last(phase)
