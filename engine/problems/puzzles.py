"""The two problems that a first lecture likes."""

from collections.abc import Sequence
from functools import cached_property
from string import ascii_lowercase, ascii_uppercase
from typing import Annotated, Any, Self

import numpy as np
from pydantic import model_validator

from engine import limits
from engine.errors import SettingError
from engine.parameters import Parameter
from engine.population import Array, starts
from engine.problems.base import Optimum, OrderProblem, Problem


class Phrase(Problem):
    """Evolve a phrase from random letters. Fitness is the number of letters that are right."""

    kind = "phrase"
    label = "A phrase"
    encodings = ("integer",)

    text: Annotated[str, Parameter("Phrase", "What is to be matched.")] = "survival of the fittest"

    @cached_property
    def alphabet(self) -> str:
        """The space and the small letters, capitals if it has any, and whatever else it has."""
        capitals = ascii_uppercase * (self.text != self.text.lower())
        return "".join(sorted({" ", *ascii_lowercase, *capitals, *self.text}))

    @cached_property
    def wanted(self) -> tuple[int, ...]:
        return tuple(map(self.alphabet.index, self.text))

    @property
    def title(self) -> str:
        return f"“{self.text}”"

    def evaluate(self, solutions: Array) -> Array:
        return (solutions == self.wanted).sum(axis=-1, dtype=float)

    def optimum(self) -> Optimum:
        return Optimum(len(self.text), np.array([self.wanted]))

    def recommended(self, encoding: str) -> dict[str, Any]:
        stop = {"generations": max(1000, 30 * len(self.text)), "target": len(self.text)}
        return {"algorithm": {"crossover": {"kind": "uniform"}}, "stop": stop}

    @model_validator(mode="after")
    def _check_text(self) -> Self:
        if not 0 < len(self.text) <= limits.FORMULA_CHARACTERS or not self.text.isprintable():
            raise SettingError(
                "text", f"must be one line of 1 to {limits.FORMULA_CHARACTERS:,} characters."
            )
        return self


class Queens(OrderProblem):
    """Put a queen in each column of a board, so that none attacks another.

    A gene is a queen's row. No row comes twice in a permutation, so only diagonals can clash.
    """

    kind = "queens"
    label = "N queens"

    size: Annotated[
        int,
        Parameter(
            "Queens", "How many queens, rows and columns.", 4, limits.CITIES, usual="8 to 50"
        ),
    ] = 8

    @property
    def title(self) -> str:
        return f"{self.size:,} queens"

    @property
    def measure(self) -> str:
        return "cost"

    def item_numbers(self) -> Sequence[int]:
        return range(1, self.size + 1)

    def diagonals(self, rows: Array) -> tuple[Array, Array]:
        """For each queen, the number of her rising diagonal and of her falling one."""
        columns = np.arange(self.size)
        return rows + columns[::-1], rows + columns

    def evaluate(self, solutions: Array) -> Array:
        rows, pairs = solutions.reshape(-1, self.size), 0
        for diagonal in self.diagonals(rows):
            cells = diagonal + starts(len(rows), 2 * self.size)
            queens = np.bincount(cells.ravel(), minlength=2 * rows.size).reshape(
                len(rows), 2 * self.size
            )
            pairs += (queens * (queens - 1)).sum(axis=1) / 2
        return np.reshape(pairs, solutions.shape[:-1])

    def optimum(self) -> Optimum:
        return Optimum(0, np.empty((0, self.size)))

    def recommended(self, encoding: str) -> dict[str, Any]:
        return {
            "algorithm": {
                "crossover": {"kind": "pmx"},
                "mutation": {"kind": "swap", "probability": 0.8},
            },
            "stop": {"generations": max(1000, 20 * self.size), "target": 0},
        }
