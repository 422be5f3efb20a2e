"""Problems about the bits themselves."""

from typing import Annotated, Any, Self

import numpy as np
from pydantic import model_validator

from engine import limits
from engine.encodings import bits
from engine.errors import SettingError
from engine.parameters import Parameter
from engine.population import Array
from engine.problems.base import OnesProblem


class OneMax(OnesProblem):
    """Count the ones. Every bit helps by itself, so it is the easiest problem for a GA."""

    kind = "onemax"
    label = "OneMax"

    length: Annotated[
        int,
        Parameter(
            "Length",
            "How long the string is.",
            low=1,
            high=limits.GENES,
            unit="bits",
            usual="10 to 1,000",
        ),
    ] = 100

    @property
    def bits(self) -> int:
        return self.length

    def evaluate(self, solutions: Array) -> Array:
        return bits.ones_per_string(solutions)

    def envelope(self) -> tuple[Array, Array]:
        ones = np.arange(self.length + 1.0)
        return ones, ones


_BLOCKS = Parameter("Blocks", "How many blocks the string has.", 1, limits.GENES, usual="4 to 20")
_BLOCK_SIZE = Parameter("Block size", "How long a block is.", 2, 64, unit="bits", usual="3 to 8")


class BlockProblem(OnesProblem):
    """A string of equal blocks, each of which scores by the number of its ones."""

    blocks: Annotated[int, _BLOCKS] = 8
    block_size: Annotated[int, _BLOCK_SIZE] = 8

    @property
    def bits(self) -> int:
        return self.blocks * self.block_size

    def block_sizes(self) -> list[int]:
        return [self.block_size] * self.blocks

    def payoff(self, ones: Array) -> Array:
        """What a block with so many ones scores."""
        raise NotImplementedError

    def evaluate(self, solutions: Array) -> Array:
        digits = bits.unpack(solutions, self.bits)
        blocks = digits.reshape(*solutions.shape[:-1], self.blocks, self.block_size)
        payoffs = self.payoff(np.arange(self.block_size + 1.0))
        return payoffs.take(np.einsum("...i->...", blocks)).sum(axis=-1)

    def envelope(self) -> tuple[Array, Array]:
        # Ones pay most when they fill whole blocks, and least when they just fail to.
        ones = np.arange(self.bits + 1)
        size = self.block_size
        forced = (ones - self.blocks * (size - 1)).clip(0)
        return self._total(ones, forced), self._total(ones, ones // size)

    def _total(self, ones: Array, full: Array) -> Array:
        """The fitness with `full` complete blocks. Payoff is linear in the ones of any other."""
        empty, one, complete = self.payoff(np.array([0.0, 1.0, self.block_size]))
        loose = ones - full * self.block_size
        return full * complete + (self.blocks - full) * empty + loose * (one - empty)

    @model_validator(mode="after")
    def _check_length(self) -> Self:
        if self.bits > limits.GENES:
            raise SettingError(
                "blocks", f"make {self.bits:,} bits, and the limit is {limits.GENES:,}; use fewer."
            )
        return self


class Traps(BlockProblem):
    """Deceptive blocks: all ones scores most, but short of that, every one costs a point."""

    kind = "traps"
    label = "Deceptive traps"

    blocks: Annotated[int, _BLOCKS] = 10
    block_size: Annotated[int, _BLOCK_SIZE] = 4

    def payoff(self, ones: Array) -> Array:
        return np.where(ones == self.block_size, ones, self.block_size - 1 - ones)

    def recommended(self, encoding: str) -> dict[str, Any]:
        # Mutation leads into the traps, so the founders must hold every block and pass it on whole.
        algorithm = {"population": 500, "crossover": {"kind": "n-point"}}
        return {**super().recommended(encoding), "algorithm": algorithm}


class RoyalRoad(BlockProblem):
    """A block scores its length when it is all ones, and nothing until then."""

    kind = "royal-road"
    label = "Royal Road"

    def payoff(self, ones: Array) -> Array:
        return np.where(ones == self.block_size, ones, 0)

    def recommended(self, encoding: str) -> dict[str, Any]:
        return {"stop": {"generations": 5000, "target": self.bits}}
