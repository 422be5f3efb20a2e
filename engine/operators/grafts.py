"""Crossover and mutation for trees. None of them breaks a type or a limit."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from engine.dice import Dice
from engine.encodings.tree import Trees
from engine.operators.crossover import Mating, mates
from engine.operators.mutation import PerChild
from engine.operators.stage import Generation, Regrowths, Setup
from engine.parameters import Parameter
from engine.population import Array
from engine.trees.language import Nodes
from engine.trees.shapes import Shapes, Splices, choose_nodes

_FRESH_NODES, _FRESH_DEPTH = 15, 3  # the most that a mutation grows


class Spots(NamedTuple):
    coins: Array  # (runs, pairs)
    spots: Array  # (runs, pairs, 2): how far through each parent's eligible nodes its cut is


class _Grafts(NamedTuple):
    coins: Array
    splices: Splices


class SubtreeCrossover(Mating):
    """The parents swap a subtree each, of the same type, and such that both children fit."""

    kind = "subtree"
    label = "Subtree"
    encodings = ("tree",)

    inner: Annotated[
        int,
        Parameter(
            "Inner cuts",
            "How often a cut is above a function, and not above a leaf.",
            low=1,
            high=99,
            unit="%",
            usual="90",
            advanced=True,
        ),
    ] = 90

    def draw(self, dice: Dice, setup: Setup) -> Spots:
        return Spots(dice.uniform(setup.pairs), dice.uniform(setup.pairs, 2))

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        generation.grafts = self.splices(generation.children.genes, draw, _trees(setup))
        super().apply(generation, _Grafts(draw.coins, generation.grafts), setup)

    def cross(self, parents: Array, draw: _Grafts, setup: Setup) -> Array:
        return draw.splices.apply(parents, mates(parents))

    def splices(self, parents: Array, draw: Spots, genome: Trees) -> Splices:
        """Any node of the first parent, and then any of the second's that can take its place."""
        shapes, types = genome.shapes(parents), genome.grammar.language.types[parents]
        ours, theirs = (Shapes(*(each[:, side::2] for each in shapes)) for side in (0, 1))
        cut = self._choose(ours.sizes > 0, ours, draw.spots[..., 0])
        size, depth, height, kind = (_at(each, cut) for each in (*ours, types[:, ::2]))
        growth = theirs.sizes - size
        fits = (types[:, 1::2] == kind) & (ours.sizes[..., :1] + growth <= genome.length)
        fits &= theirs.sizes[..., :1] - growth <= genome.length
        fits &= np.maximum(depth + theirs.heights, theirs.depths + height) <= genome.rules.depth
        other = self._choose(fits, theirs, draw.spots[..., 1])
        happens = (self.are_crossed(draw) & fits.any(axis=-1)).repeat(2, axis=1)
        start = np.stack((cut, other), axis=-1).reshape(happens.shape) * happens
        end = start + _at(shapes.sizes, start)[..., 0] * happens
        return Splices(start, end, mates(start), mates(end))

    def _choose(self, eligible: Array, shapes: Shapes, uniforms: Array) -> Array:
        inner, leaves = eligible & (shapes.sizes > 1), eligible & (shapes.sizes == 1)
        inners, leafs = (each.sum(axis=-1, keepdims=True).clip(1) for each in (inner, leaves))
        weights = inner * (self.inner * leafs) + leaves * ((100 - self.inner) * inners)
        return choose_nodes(weights, uniforms)


class Sprouts(NamedTuple):
    coins: Array  # (runs, children)
    dice: Array  # (runs, children, count): for the node, and for what takes its place


class _Site(NamedTuple):
    """A node of a tree that is to mutate."""

    nodes: Nodes
    sizes: list[int]
    place: int
    depth: int


class SubtreeMutation(PerChild):
    """A subtree, chosen at random, is replaced by a newly grown one."""

    kind = "subtree"
    label = "Subtree"
    encodings = ("tree",)
    outcome = "mutation"

    def draw(self, dice: Dice, setup: Setup) -> Sprouts:
        return Sprouts(dice.uniform(setup.brood), dice.uniform(setup.brood, 4 + _FRESH_NODES))

    @staticmethod
    def change(site: _Site, dice: list[float], genome: Trees) -> tuple[int, Nodes, int]:
        """Where the old part ends, the new one, and where in the tree that was, or else -1."""
        grammar, size = genome.grammar, site.sizes[site.place]
        room = min(_FRESH_NODES, genome.length - len(site.nodes) + size)
        depth = min(int(dice.pop() * (_FRESH_DEPTH + 1)), genome.rules.depth - site.depth)
        gives = grammar.language.symbols[site.nodes[site.place]].gives
        depth = max(depth, grammar.least_height(gives))
        return site.place + size, grammar.grow(gives, depth, room, False, iter(dice)), -1

    def eligible(self, shapes: Shapes) -> Array:
        return shapes.sizes > 0

    def mutate(self, generation: Generation, draw: Sprouts, setup: Setup) -> Array:
        genome, genes = _trees(setup), generation.children.genes.copy()
        mutants = np.nonzero(draw.coins < self.probability)
        trees, dice = genes[mutants], draw.dice[mutants]
        shapes = genome.shapes(trees)
        places = choose_nodes(self.eligible(shapes), dice[:, 0])
        records = np.zeros((len(trees), 5), int)
        for row, (tree, place) in enumerate(zip(trees, places.tolist(), strict=True)):
            sizes = shapes.sizes[row].tolist()
            site = _Site(tree[: sizes[0]].tolist(), sizes, place, int(shapes.depths[row, place]))
            end, fresh, origin = self.change(site, dice[row, 1:].tolist(), genome)
            nodes = site.nodes[:place] + fresh + site.nodes[end:]
            tree[: len(nodes)], tree[len(nodes) :] = nodes, 0
            records[row] = place, end, max(0, origin), max(0, origin) + len(fresh), origin < 0
        genes[mutants] = trees
        whole = np.zeros((*draw.coins.shape, 5), int)
        whole[mutants] = records
        *splices, are_new = np.moveaxis(whole, -1, 0)
        generation.regrowths = Regrowths(Splices(*splices), are_new == 1)
        return genes


class PointMutation(SubtreeMutation):
    """One node becomes another that takes the same children. A constant may move just a little."""

    kind = "point"
    label = "Point"

    @staticmethod
    def change(site: _Site, dice: list[float], genome: Trees) -> tuple[int, Nodes, int]:
        return site.place + 1, [genome.grammar.another(site.nodes[site.place], dice.pop())], -1


class HoistMutation(SubtreeMutation):
    """A subtree is replaced by one from within itself, so the tree shrinks."""

    kind = "hoist"
    label = "Hoist"

    def eligible(self, shapes: Shapes) -> Array:
        return shapes.sizes > 1

    @staticmethod
    def change(site: _Site, dice: list[float], genome: Trees) -> tuple[int, Nodes, int]:
        symbols, (nodes, sizes, place, _) = genome.grammar.language.symbols, site
        end, gives = place + sizes[place], symbols[nodes[place]].gives
        within = [at for at in range(place + 1, end) if symbols[nodes[at]].gives == gives] or [
            place
        ]
        origin = within[int(dice.pop() * len(within))]
        return end, nodes[origin : origin + sizes[origin]], origin


class MixedMutation(SubtreeMutation):
    """A subtree, a point or a hoist mutation, in the proportions 2 : 2 : 1."""

    kind = "mixed"
    label = "Any of the three"

    @staticmethod
    def change(site: _Site, dice: list[float], genome: Trees) -> tuple[int, Nodes, int]:
        return _MIXTURE[int(dice.pop() * len(_MIXTURE))].change(site, dice, genome)


_MIXTURE: list[type[SubtreeMutation]] = [
    SubtreeMutation,
    SubtreeMutation,
    PointMutation,
    PointMutation,
    HoistMutation,
]


def _trees(setup: Setup) -> Trees:
    assert isinstance(setup.genome, Trees)
    return setup.genome


def _at(values: Array, places: Array) -> Array:
    """From each tree, the value at one place: (..., 1)."""
    return np.take_along_axis(values, places[..., None], axis=-1)
