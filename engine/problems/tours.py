"""The travelling salesman: the shortest round trip through some cities."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import numpy as np
from pydantic import model_validator

from engine import limits
from engine.errors import SettingError
from engine.operators.two_opt import nearest
from engine.parameters import Parameter
from engine.population import Array
from engine.problems.base import Optimum, OrderProblem
from engine.problems.distances import distance_matrix, from_triangle, layout

if TYPE_CHECKING:
    from engine.operators.stage import Setup

COUNTRY = (160, 100)  # the width and the height of the map that random cities are on
_NEIGHBOURS = 12


@dataclass(eq=False)
class Atlas:
    """What is worked out from the cities, each part when it is first wanted."""

    problem: "Tour"

    @cached_property
    def points(self) -> Array:
        problem = self.problem
        if problem.cities:
            return np.array(problem.cities)
        if problem.distances:
            return layout(self.distances)
        return (np.random.default_rng(problem.map).random((problem.count, 2)) * COUNTRY).round(1)

    @cached_property
    def distances(self) -> Array:
        rows = self.problem.distances
        return from_triangle(rows) if rows else distance_matrix(self.points, self.problem.metric)

    @cached_property
    def neighbours(self) -> Array:
        return nearest(self.distances, _NEIGHBOURS)


class Tour(OrderProblem):
    """The shortest round trip through cities that are random, placed by you, or from a file."""

    kind = "tsp"
    label = "Travelling salesman"
    is_round = True

    file: Annotated[
        str | None,
        Parameter("File", "A TSPLIB file, or a table of coordinates or distances.", blank="none"),
    ] = None
    count: Annotated[
        int,
        Parameter(
            "Cities", "How many random cities there are.", 3, limits.CITIES, usual="10 to 300"
        ),
    ] = 30
    map: Annotated[int, Parameter("Map", "Another number scatters them anew.", 0, 10**9)] = 1
    shortest: Annotated[
        float | None,
        Parameter("Shortest", "The optimum, if you know it.", blank="not known", advanced=True),
    ] = None
    name: Annotated[str, Parameter("Name", "What the cities are called.", hidden=True)] = ""
    cities: Annotated[
        tuple[tuple[float, float], ...] | None,
        Parameter(
            "Places",
            "Where the cities are.",
            blank="random",
            shape="a pair for each city, such as [[0, 0], [3, 4], [5, 1]]",
            hidden=True,
        ),
    ] = None
    metric: Annotated[
        Literal["euclidean", "euc-2d", "ceil-2d", "att", "geo", "great-circle"],
        Parameter("Metric", "How a distance follows from two places.", hidden=True),
    ] = "euclidean"
    distances: Annotated[
        tuple[tuple[float, ...], ...] | None,
        Parameter(
            "Distances",
            "From each city after the first to those before it, in place of a metric.",
            blank="by the metric",
            shape="rows that grow by one, such as [[5], [7, 4]]",
            hidden=True,
        ),
    ] = None
    numbers: Annotated[
        tuple[int, ...] | None,
        Parameter(
            "Numbers", "The cities' own numbers.", blank="1, 2, ...", shape="a list", hidden=True
        ),
    ] = None
    labels: Annotated[
        tuple[str, ...] | None,
        Parameter("Labels", "The cities' names.", blank="none", shape="a list", hidden=True),
    ] = None

    @classmethod
    def read(cls, path: Path) -> dict[str, Any]:
        from engine.files.cities import read_cities

        return read_cities(path)

    @cached_property
    def atlas(self) -> Atlas:
        return Atlas(self)

    @property
    def size(self) -> int:
        return len(self.distances) + 1 if self.distances else len(self.cities or ()) or self.count

    @property
    def is_open(self) -> bool:
        """Whether a city can be added by its place alone."""
        extras = (self.distances, self.numbers, self.labels, self.shortest)
        return self.metric == "euclidean" and not any(extras) and self.size < limits.CITIES

    @property
    def title(self) -> str:
        return f"A tour of {self.size:,} cities" + (f" ({self.name})" if self.name else "")

    @property
    def measure(self) -> str:
        return "length"

    def item_numbers(self) -> Sequence[int]:
        return self.numbers or range(1, self.size + 1)

    def evaluate(self, solutions: Array) -> Array:
        edges = np.multiply(solutions, self.size, dtype=np.intp)
        edges[..., :-1] += solutions[..., 1:]
        edges[..., -1] += solutions[..., 0]
        return np.add.reduce(self.atlas.distances.take(edges), axis=-1)

    def optimum(self) -> Optimum | None:
        return None if self.shortest is None else Optimum(self.shortest, np.empty((0, self.size)))

    def recommended(self, encoding: str) -> dict[str, Any]:
        algorithm = {
            "population": 150,
            "selection": {"kind": "tournament", "size": 2},
            "mutation": {"kind": "insert"},
            "improvement": {"kind": "two-opt"},
            "survivors": {"kind": "distinct"},
        }
        return {"algorithm": algorithm, "stop": {"generations": 1000, "stall": 40}}

    def preview(self) -> tuple[str, dict[str, Sequence[Any]]]:
        columns: dict[str, Sequence[Any]] = {"City": self.labels or self.item_numbers()}
        if self.cities:
            axes = ("Latitude", "Longitude") if self.metric in ("geo", "great-circle") else "xy"
            columns |= zip(axes, zip(*self.cities, strict=True), strict=True)
        columns["From the first"] = self.atlas.distances[0].tolist()
        return f"Distances are {'as given' if self.distances else self.metric}.", columns

    def idle(self, setup: "Setup") -> set[str]:
        return {"count", "map"} if self.cities or self.distances else set()

    def note(self, setup: "Setup") -> str:
        return f"{self.size:,} cities" if self.idle(setup) else ""

    @model_validator(mode="after")
    def _check_cities(self) -> Self:
        given = "distances" if self.distances is not None else "cities"
        if getattr(self, given) == () or not 3 <= self.size <= limits.CITIES:
            raise SettingError(given, f"must be of 3 to {limits.CITIES:,} cities.")
        for place, row in enumerate(self.distances or (), 1):
            if len(row) != place or not 0 <= min(row) <= max(row) < 1e100:
                raise SettingError("distances", f"needs {place} from 0 to 10¹⁰⁰ in row {place}.")
        if np.abs(self.cities or 0).max() > 1e100:
            raise SettingError("cities", "must lie within ±10¹⁰⁰.")
        for name in ("cities", "numbers", "labels"):
            if len(getattr(self, name) or range(self.size)) != self.size:
                raise SettingError(name, f"must have an entry for each of {self.size:,} cities.")
        if len(set(self.item_numbers())) < self.size or max(map(abs, self.item_numbers())) > 1e15:
            raise SettingError("numbers", "must all be different, and under 10¹⁵.")
        return self
