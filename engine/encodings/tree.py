"""The tree encoding: a chromosome is a formula, a rule or a program."""

from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np

from engine.encodings import bits
from engine.encodings.base import Encoding, Genome, partners
from engine.parameters import Parameter
from engine.population import Array
from engine.problems.base import Problem
from engine.problems.trees import TreeProblem
from engine.trees.grammar import Grammar
from engine.trees.language import nodes_of
from engine.trees.shapes import Shapes
from engine.trees.writing import as_text

if TYPE_CHECKING:
    from engine.operators.stage import Setup

_DEEPEST = 60


class Trees(Genome):
    """Each has room for the same number of nodes; `engine/trees/language.py` has the layout."""

    encoding = "tree"
    dtype = np.int32
    noun = "node"
    variety = "Trees that differ"
    extremes = ("Node", "Room to grow")

    def __init__(self, problem: TreeProblem, rules: "Tree") -> None:
        super().__init__([rules.size])
        self.problem, self.rules = problem, rules

    @cached_property
    def grammar(self) -> Grammar:
        return self.problem.grammar(self.rules.form)

    @property
    def dimensions(self) -> int:
        return 2 + self.length

    def from_shares(self, shares: Array) -> Array:
        """One share decides whether a tree is full, one its depth, and the rest its nodes."""
        rules, rows = self.rules, shares.reshape(-1, self.dimensions)
        genes, root = np.zeros((len(rows), self.length), self.dtype), self.grammar.language.root
        deepest = min(rules.first_depth, rules.depth)
        depths = range(min(2, deepest) if rules.start == "ramped" else deepest, deepest + 1)
        for row, (half, ramp, *dice) in zip(genes, rows.tolist(), strict=True):
            full = rules.start == "full" or (rules.start == "ramped" and half < 0.5)
            depth = depths[int(ramp * len(depths))]
            nodes = self.grammar.grow(root, depth, self.length, full, iter(dice))
            row[: len(nodes)] = nodes
        return genes.reshape(*shares.shape[:-1], self.length)

    def shapes(self, genes: Array) -> Shapes:
        return Shapes.of(genes, self.grammar.language.arities)

    def admits(self, genes: Array) -> bool:
        rows = genes.reshape(-1, self.length)
        return all(map(self._is_a_tree, {row.tobytes(): row for row in rows}.values()))

    def _is_a_tree(self, chromosome: Array) -> bool:
        symbols, nodes = self.grammar.language.symbols, nodes_of(chromosome)
        gaps = [(self.grammar.language.root, 0)]  # the type and the depth of each that is open
        for node in nodes:
            if not (gaps and 0 < node < len(symbols)):
                return False
            kind, depth = gaps.pop()
            if symbols[node].gives != kind or depth > self.rules.depth:
                return False
            gaps += [(each, depth + 1) for each in reversed(symbols[node].takes)]
        return not gaps

    def solution(self, chromosome: Array) -> Any:
        return self.problem.text(chromosome)

    def used(self, genes: Array) -> Array:
        return genes != 0

    def words(self, alleles: Array) -> list[str]:
        return [self.grammar.language.symbols[node].label for node in alleles.tolist()]

    def text(self, chromosome: Array) -> str:
        return as_text(self.grammar.language.nested(nodes_of(chromosome)))

    def shades(self, genes: Array) -> Array:
        return (genes != 0) * (0.55 + 0.45 * (self.grammar.language.arities[genes] > 0))

    def differences(self, one: Array, other: Array) -> Array:
        """In the second tree, the stretch between what both begin with and what both end with."""
        one, other = np.broadcast_arrays(one, other)
        places, size = np.arange(self.length), np.count_nonzero(other, axis=-1)[..., None]
        differs = one != other
        start = differs.argmax(axis=-1)[..., None]
        shift = np.count_nonzero(one, axis=-1)[..., None] - size
        aligned = np.take_along_axis(one, (places + shift).clip(0, self.length - 1), axis=-1)
        end = (places * ((aligned != other) & (places < size))).max(axis=-1, keepdims=True)
        end = np.maximum(end, start)
        return bits.pack((places >= start) & (places <= end) & differs.any(axis=-1, keepdims=True))

    def distance(self, one: Array, other: Array) -> Array:
        return (one != other).sum(axis=-1) / ((one | other) != 0).sum(axis=-1)

    def diversity(self, genes: Array) -> Array:
        return (genes != partners(genes)).any(axis=-1).mean(axis=-1)


class Tree(Encoding):
    """A chromosome is a tree of functions, with inputs and constants as its leaves."""

    kind = "tree"
    label = "Tree"

    form: Annotated[
        Literal["atomic", "typed", "oblique"],
        Parameter(
            "Form",
            "What a classifier's tests are. Atomic: a column against a constant. Typed: any "
            "arithmetic against any other. Oblique: a weighted sum of up to three columns against "
            "a threshold.",
        ),
    ] = "atomic"
    size: Annotated[
        int,
        Parameter("Most nodes", "No tree is ever larger.", 3, 1000, usual="30 to 200"),
    ] = 60
    depth: Annotated[
        int,
        Parameter(
            "Most depth", "No node is ever further below the root.", 1, _DEEPEST, usual="6 to 17"
        ),
    ] = 10
    start: Annotated[
        Literal["ramped", "full", "grow"],
        Parameter(
            "First trees",
            "Full trees have all their leaves at the first depth, and grown ones may stop short. "
            "Ramped is half of each, at every depth from 2 up.",
            advanced=True,
        ),
    ] = "ramped"
    first_depth: Annotated[
        int,
        Parameter(
            "First depth",
            "How deep the first trees can be.",
            1,
            _DEEPEST,
            usual="3 to 6",
            advanced=True,
        ),
    ] = 4

    def genome(self, problem: Problem) -> Genome:
        assert isinstance(problem, TreeProblem)
        return Trees(problem, self)

    def idle(self, setup: "Setup") -> set[str]:
        return set() if getattr(setup.problem, "has_forms", False) else {"form"}
