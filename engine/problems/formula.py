"""Problems given by a formula: the user's own, and those of the textbooks."""

from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import model_validator

from engine import limits
from engine.errors import SettingError
from engine.parameters import Parameter
from engine.population import Array
from engine.problems.base import Goal, NumericProblem, Optimum, Ranges
from engine.problems.expression import Expression
from engine.problems.parser import parse

if TYPE_CHECKING:
    from engine.operators.stage import Setup

DEFAULT_RANGE = (-10.0, 10.0)
RANGES = Parameter(
    "Ranges",
    "The lowest and the highest value of each variable.",
    blank="-10 to 10",
    shape="two numbers for each variable, such as { x = [0, 10] }",
)
GOAL = Parameter("Goal", "Whether the highest or the lowest value is wanted.")


class Formula(NumericProblem):
    """Your own formula, in one variable or several."""

    kind = "formula"
    label = "Your formula"

    expression: Annotated[
        str,
        Parameter("Formula", "The function, as you would write it: 10 sin 5x + 7|x-5| + 10."),
    ] = "10*sin(5*x) + 7*abs(x-5) + 10"
    variables: Annotated[dict[str, tuple[float, float]] | None, RANGES] = None
    goal: Annotated[Goal, GOAL] = "maximize"

    @cached_property
    def parsed(self) -> Expression:
        return parse(self.expression, list(self.variables or ()))

    @property
    def maximizes(self) -> bool:
        return self.goal == "maximize"

    @property
    def title(self) -> str:
        return " ".join(self.expression.split())

    @property
    def reading(self) -> str:
        return self.parsed.text

    @property
    def effort(self) -> int:
        return len(self.parsed.program) + len(self.parsed.variables)

    def ranges(self) -> Ranges:
        return self.variables or dict.fromkeys(self.parsed.variables, DEFAULT_RANGE)

    def evaluate(self, solutions: Array) -> Array:
        return self.parsed.evaluate(solutions)

    def rounding(self, solutions: Array) -> Array:
        return self.parsed.rounding(solutions)

    def as_dict(self) -> dict[str, Any]:
        ranges = {name: list(bounds) for name, bounds in self.ranges().items()}
        return {**super().as_dict(), "variables": ranges}

    def note(self, setup: "Setup") -> str:
        reading = self.reading
        return (
            "" if reading.replace(" ", "") == self.title.replace(" ", "") else f"Read as {reading}"
        )

    @model_validator(mode="after")
    def _check_variables(self) -> Self:
        ranges = self.ranges()
        if not self.parsed.variables:
            raise SettingError("expression", "has no variable; use one, such as x.")
        for name in self.parsed.variables:
            if name not in ranges:
                raise SettingError("variables", f"has no range for {name}; add {name} = [0, 10].")
        check_ranges(ranges)
        return self


def check_ranges(ranges: Ranges) -> None:
    for name, (low, high) in ranges.items():
        key = f"variables.{name}"
        if not name.isidentifier():
            raise SettingError(key, "is not a name; use letters, then digits if you like.")
        if low > high:
            raise SettingError(key, f"runs from {low:g} down to {high:g}; put the lower first.")
        if max(-low, high) > limits.MAGNITUDE:
            raise SettingError(key, f"must lie within ±{limits.MAGNITUDE:g}.")


class Textbook(NumericProblem):
    """A fixed formula, whose optimum is known."""

    knows_optimum = True
    formula: ClassVar[str]
    domain: ClassVar[Ranges]
    best: ClassVar[float]
    best_at: ClassVar[tuple[float, ...]]

    @cached_property
    def parsed(self) -> Expression:
        return parse(self.formula, list(self.domain))

    @property
    def title(self) -> str:
        return self.formula

    def ranges(self) -> Ranges:
        return self.domain

    def evaluate(self, solutions: Array) -> Array:
        return self.parsed.evaluate(solutions)

    def optimum(self) -> Optimum:
        return Optimum(self.best, np.array([self.best_at], float))

    def as_formula(self) -> Formula:
        """The same problem, open to editing."""
        return Formula(expression=self.formula, variables=dict(self.domain), goal=self.direction)

    def note(self, setup: "Setup") -> str:
        where = ", ".join(f"{name} in [{a:g}, {b:g}]" for name, (a, b) in self.domain.items())
        return f"{self.direction.capitalize()} {self.formula}, {where}"


class SinePeaks(Textbook):
    """Eight peaks in a valley, with the highest at one end and a close rival at the other."""

    kind = "sine-peaks"
    label = "Sine peaks"
    formula = "10 sin 5x + 7|x − 5| + 10"
    domain: ClassVar[Ranges] = {"x": (0, 10)}
    best = 52.8990461587
    best_at = (0.2860669824,)


class SquareSine(Textbook):
    """The cost x² sin x, from Grabusts and Zorins: one deep valley, with a lure at the far edge."""

    kind = "x2-sin-x"
    label = "x² sin x"
    formula = "x² sin x"
    domain: ClassVar[Ranges] = {"x": (-10, 10)}
    best = -63.6349819516
    best_at = (-8.0961636032,)

    @property
    def maximizes(self) -> bool:
        return False


class Goldberg(Textbook):
    """Goldberg's x² from 0 to 31: with five bits, small enough to work by hand."""

    kind = "goldberg"
    label = "Goldberg's x²"
    formula = "x²"
    domain: ClassVar[Ranges] = {"x": (0, 31)}
    best_encoding = "binary"
    best = 961
    best_at = (31,)

    def recommended(self, encoding: str) -> dict[str, Any]:
        return {"encoding": {"bits": 5}} if encoding == "binary" else super().recommended(encoding)


class Michalewicz1(Textbook):
    """Michalewicz's first example: ripples that grow toward one end."""

    kind = "michalewicz-1"
    label = "Michalewicz 1"
    formula = "x sin(10πx) + 1"
    domain: ClassVar[Ranges] = {"x": (-1, 2)}
    best = 2.8502737668
    best_at = (1.8505474661,)


class Michalewicz2(Textbook):
    """Michalewicz's second example: hundreds of sharp peaks over two variables."""

    kind = "michalewicz-2"
    label = "Michalewicz 2"
    formula = "21.5 + x sin(4πx) + y sin(20πy)"
    domain: ClassVar[Ranges] = {"x": (-3, 12.1), "y": (4.1, 5.8)}
    best = 38.8502944794
    best_at = (11.6255447, 5.7250442)
