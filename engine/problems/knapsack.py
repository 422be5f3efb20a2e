"""The knapsack: the most valuable choice of items that is not too heavy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from pydantic import model_validator

from engine import limits
from engine.encodings import bits
from engine.errors import SettingError
from engine.parameters import Parameter
from engine.population import Array
from engine.problems.base import BitProblem, Optimum

if TYPE_CHECKING:
    from engine.operators.stage import Setup

_CELLS = 50_000_000  # of the table that finds the optimum


@dataclass(frozen=True, eq=False)
class Items:
    values: Array
    weights: Array
    capacity: float

    @property
    def limit(self) -> float:
        """The capacity, allowing for rounding: 0.1 and 0.2 must fit in 0.3."""
        return self.capacity * (1 + 1e-13)

    @cached_property
    def optimum(self) -> Optimum | None:
        """By dynamic programming, if the weights are whole numbers and the table is small."""
        if (self.weights % 1).any() or max(100, len(self.weights)) * self.capacity > _CELLS:
            return None
        best = np.zeros(int(self.capacity) + 1)  # the most value for each weight allowed
        for value, weight in zip(self.values, map(int, self.weights), strict=True):
            if weight < len(best):
                best[weight:] = np.maximum(best[weight:], best[: len(best) - weight] + value)
        return Optimum(float(best[-1]), np.empty((0, len(self.values))))


class Knapsack(BitProblem):
    """Pack the items of most value that fit. A pack that is too heavy scores minus its excess.

    That penalty puts it below every pack that fits. Repair, a local search, makes it fit instead.
    """

    kind = "knapsack"
    label = "Knapsack"

    file: Annotated[
        str | None,
        Parameter("File", "A Pisinger file, or a table of values and weights.", blank="none"),
    ] = None
    count: Annotated[
        int, Parameter("Items", "How many random items.", 1, limits.GENES, usual="10 to 1,000")
    ] = 24
    lot: Annotated[int, Parameter("Lot", "Another number gives other items.", 0, 10**9)] = 1
    capacity: Annotated[
        float | None,
        Parameter("Capacity", "The most that it may weigh.", 0, 10**15, blank="half of all"),
    ] = None
    name: Annotated[str, Parameter("Name", "What the items are called.", hidden=True)] = ""
    values: Annotated[
        tuple[float, ...] | None,
        Parameter("Values", "Each item's value.", blank="random", shape="a list", hidden=True),
    ] = None
    weights: Annotated[
        tuple[float, ...] | None,
        Parameter("Weights", "Each item's weight.", blank="random", shape="a list", hidden=True),
    ] = None
    labels: Annotated[
        tuple[str, ...] | None,
        Parameter("Labels", "Each item's name.", blank="none", shape="a list", hidden=True),
    ] = None

    @classmethod
    def read(cls, path: Path) -> dict[str, Any]:
        from engine.files.items import read_items

        return read_items(path)

    @cached_property
    def items(self) -> Items:
        if self.values and self.weights:
            values, weights = np.array(self.values), np.array(self.weights)
        else:
            values, weights = np.floor(
                10 + 90 * np.random.default_rng(self.lot).random((2, self.count))
            )
        return Items(values, weights, weights.sum() / 2 if self.capacity is None else self.capacity)

    @property
    def bits(self) -> int:
        return len(self.values or ()) or self.count

    @property
    def title(self) -> str:
        return f"A knapsack with {self.bits:,} items" + (f" ({self.name})" if self.name else "")

    @property
    def measure(self) -> str:
        return "value"

    def totals(self, solutions: Array) -> tuple[Array, Array]:
        """The value and the weight of each pack."""
        packed = bits.unpack(solutions, self.bits)
        return (packed * self.items.values).sum(axis=-1), (packed * self.items.weights).sum(axis=-1)

    def evaluate(self, solutions: Array) -> Array:
        value, weight = self.totals(solutions)
        return np.where(weight <= self.items.limit, value, self.items.capacity - weight)

    def metrics(self, solution: Array) -> dict[str, float]:
        return {"weight": float(self.totals(solution)[1]), "capacity": float(self.items.capacity)}

    def optimum(self) -> Optimum | None:
        return self.items.optimum

    def recommended(self, encoding: str) -> dict[str, Any]:
        algorithm = {
            "selection": {"kind": "tournament", "size": 2},
            "crossover": {"kind": "uniform"},
            "improvement": {"kind": "repair"},
            "survivors": {"kind": "distinct"},
        }
        return {"algorithm": algorithm, "stop": {"generations": 500, "stall": 100}}

    def preview(self) -> tuple[str, dict[str, Sequence[Any]]]:
        said = "It gives no capacity, so that is half the total weight,"
        said = said if self.capacity is None else "The capacity is"
        names = self.labels or range(1, self.bits + 1)
        columns = {"Item": names, "Value": self.values or (), "Weight": self.weights or ()}
        return f"{said} {self.items.capacity:,.10g}.", dict(columns)

    def idle(self, setup: "Setup") -> set[str]:
        return {"count", "lot"} if self.values else set()

    def note(self, setup: "Setup") -> str:
        return f"Room for {self.items.capacity:,.10g} of {self.items.weights.sum():,.10g}"

    @model_validator(mode="after")
    def _check_items(self) -> Self:
        if self.values is None and self.weights is None and self.labels is None:
            return self
        if not 0 < len(self.values or ()) <= limits.GENES:
            raise SettingError("values", f"must be given for 1 to {limits.GENES:,} items.")
        for name, entries in (("weights", self.weights), ("labels", self.labels or self.values)):
            if len(entries or ()) != self.bits:
                raise SettingError(name, f"must have an entry for each of {self.bits:,} items.")
        for name in ("values", "weights"):
            if not 0 <= min(getattr(self, name)) <= max(getattr(self, name)) <= 1e15:
                raise SettingError(name, "must be from 0 to 10¹⁵.")
        return self
