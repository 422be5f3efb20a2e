"""Local search: each child is improved before it is evaluated. Its moves are counted apart."""

from typing import Any

from engine.encodings import bits
from engine.operators.repair import repair
from engine.operators.stage import Generation, Operator, Setup
from engine.operators.two_opt import two_opt
from engine.parameters import by_kind
from engine.population import Array, Population
from engine.problems.knapsack import Knapsack
from engine.problems.tours import Tour


class Improvement(Operator):
    """Children are left as they are."""

    kind = "none"
    label = "None"

    def improve(self, rows: Array, setup: Setup) -> tuple[Array, Array]:
        """Better chromosomes (rows, ...), and how many moves each took."""
        raise NotImplementedError

    def apply(self, generation: Generation, draw: Any, setup: Setup) -> None:
        genes = generation.children.genes
        better, moves = self.improve(genes.reshape(-1, genes.shape[-1]), setup)
        generation.children = Population(generation.children, genes=better.reshape(genes.shape))
        generation.moves = moves.reshape(len(genes), -1).sum(axis=1)


class TwoOpt(Improvement):
    """Turn stretches of a tour round, for as long as joining near neighbours makes it shorter."""

    kind = "two-opt"
    label = "2-opt"

    @classmethod
    def lacks(cls, setup: Setup) -> str:
        return "" if isinstance(setup.problem, Tour) else "a tour"

    def improve(self, rows: Array, setup: Setup) -> tuple[Array, Array]:
        assert isinstance(setup.problem, Tour)
        return two_opt(rows, setup.problem.atlas.distances, setup.problem.atlas.neighbours)


class Repair(Improvement):
    """Drop the items of least value for their weight until a pack fits, then fill it up."""

    kind = "repair"
    label = "Repair"

    @classmethod
    def lacks(cls, setup: Setup) -> str:
        return "" if isinstance(setup.problem, Knapsack) else "a knapsack"

    def improve(self, rows: Array, setup: Setup) -> tuple[Array, Array]:
        assert isinstance(setup.problem, Knapsack)
        items, packed = setup.problem.items, setup.genome.alleles(rows)
        mended = repair(packed, items.values, items.weights, items.limit)
        return bits.pack(mended), (mended != packed).sum(axis=1)


IMPROVEMENTS = by_kind(Improvement, TwoOpt, Repair)
