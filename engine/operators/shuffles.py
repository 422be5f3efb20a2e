"""Crossing and mutating permutations, so that every item stays in them exactly once."""

from typing import Any, NamedTuple

import numpy as np

from engine.dice import Dice
from engine.operators import orders
from engine.operators.crossover import Mating, mates
from engine.operators.mutation import PerChild
from engine.operators.stage import Generation, Setup
from engine.population import Array, starts


class Segments(NamedTuple):
    coins: Array  # (runs, pairs)
    cuts: Array  # (runs, pairs, 2): a child keeps its own parent's genes between them


class Coins(NamedTuple):
    coins: Array  # (runs, pairs)
    luck: Array  # (runs, pairs, ...): whatever more the operator needs


class Reordering(Mating):
    encodings = ("permutation",)

    def child(self, own: Array, mate: Array, chance: Array) -> Array:
        """From rows of parents, each with its pair's part of the draw."""
        raise NotImplementedError

    def draw(self, dice: Dice, setup: Setup) -> tuple[Array, ...]:
        cuts = dice.distinct(setup.genome.length + 1, setup.pairs, 2)
        return Segments(dice.uniform(setup.pairs), np.sort(cuts, axis=-1))

    def cross(self, parents: Array, draw: Any, setup: Setup) -> Array:
        children, crossed = parents.copy(), self.are_crossed(draw).repeat(2, axis=1)
        chance = draw[1].repeat(2, axis=1)[crossed]
        children[crossed] = self.child(parents[crossed], mates(parents)[crossed], chance)
        return children


class Order(Reordering):
    """A child keeps a segment, and has the other items in the order in which the mate has them."""

    kind = "order"
    label = "Order"

    def child(self, own: Array, mate: Array, chance: Array) -> Array:
        return orders.order_crossover(own, mate, *chance.T)


class PartiallyMapped(Reordering):
    """PMX: a child keeps a segment, and has as many other items as it can where the mate has."""

    kind = "pmx"
    label = "Partially mapped"

    def child(self, own: Array, mate: Array, chance: Array) -> Array:
        return orders.partially_mapped(own, mate, *chance.T)


class Cycle(Reordering):
    """Every item stays where one parent has it. The parents take turns, a cycle at a time."""

    kind = "cycle"
    label = "Cycle"

    def draw(self, dice: Dice, setup: Setup) -> Coins:
        return Coins(dice.uniform(setup.pairs), dice.uniform(setup.pairs, 0))

    def child(self, own: Array, mate: Array, chance: Array) -> Array:
        return orders.cycle_crossover(own, mate)


class Edge(Reordering):
    """A child goes from each item to one that is next to it in a parent, wherever it still can."""

    kind = "edge"
    label = "Edge"

    def draw(self, dice: Dice, setup: Setup) -> Coins:
        return Coins(dice.uniform(setup.pairs), dice.uniform(setup.pairs, setup.genome.length))

    def child(self, own: Array, mate: Array, chance: Array) -> Array:
        return orders.edge_crossover(own, mate, chance)


class Stretches(NamedTuple):
    coins: Array  # (runs, children)
    ends: Array  # (runs, children, 2): the first and the last locus of a stretch
    luck: Array  # (runs, children, genes or 0)


class Shuffle(PerChild):
    """A mutation that rearranges one stretch of a child."""

    encodings = ("permutation",)
    outcome = "move"

    def sources(self, loci: Array, first: Array, last: Array, luck: Array) -> Array:
        """For loci from `first` to `last` (rows, 1), where each one's new item was before."""
        raise NotImplementedError

    def luck(self, dice: Dice, setup: Setup) -> Array:
        return dice.uniform(setup.brood, 0)

    def draw(self, dice: Dice, setup: Setup) -> Stretches:
        ends = np.sort(dice.distinct(setup.genome.length, setup.brood, 2), axis=-1)
        return Stretches(dice.uniform(setup.brood), ends, self.luck(dice, setup))

    def mutate(self, generation: Generation, draw: Stretches, setup: Setup) -> Array:
        genes, mutates = generation.children.genes.copy(), draw.coins < self.probability
        loci, (first, last) = np.arange(setup.genome.length), draw.ends[mutates].T[..., None]
        sources = self.sources(loci, first, last, draw.luck[mutates])
        sources = np.where((loci >= first) & (loci <= last), sources, loci)
        genes[mutates] = genes[mutates].take(sources + starts(len(sources), len(loci)))
        return genes


class Swap(Shuffle):
    """Two items change places."""

    kind = "swap"
    label = "Swap"

    def sources(self, loci: Array, first: Array, last: Array, luck: Array) -> Array:
        return np.where((loci == first) | (loci == last), first + last - loci, loci)


class Insert(Shuffle):
    """An item is taken out, and put back in front of an earlier one."""

    kind = "insert"
    label = "Insert"

    def sources(self, loci: Array, first: Array, last: Array, luck: Array) -> Array:
        return np.where(loci == first, last, loci - 1)


class Inversion(Shuffle):
    """A stretch is turned round. In a tour, that changes just two edges."""

    kind = "inversion"
    label = "Inversion"

    def sources(self, loci: Array, first: Array, last: Array, luck: Array) -> Array:
        return first + last - loci


class Scramble(Shuffle):
    """The items of a stretch are shuffled."""

    kind = "scramble"
    label = "Scramble"

    def luck(self, dice: Dice, setup: Setup) -> Array:
        return dice.uniform(setup.brood, setup.genome.length)

    def sources(self, loci: Array, first: Array, last: Array, luck: Array) -> Array:
        inside = (loci >= first) & (loci <= last)
        return np.where(inside, first + luck, loci).argsort(axis=1, kind="stable")
