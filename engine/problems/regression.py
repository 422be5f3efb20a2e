"""Symbolic regression: a formula that fits a table, or that finds another formula again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from pydantic import field_validator

from engine import limits
from engine.errors import SettingError
from engine.parameters import Parameter
from engine.population import Array
from engine.problems.base import Ranges
from engine.problems.dataset import Column, of_numbers, write_table
from engine.problems.fitting import Fitter
from engine.problems.formula import RANGES, Formula
from engine.problems.parser import parse
from engine.problems.samples import sample_of
from engine.problems.study import Study
from engine.problems.supervised import FEWEST_ROWS, Supervised, once_per_split
from engine.problems.trees import function_names, parsimony_of
from engine.trees.functions import ARITHMETIC, GUARDS, INEXACT
from engine.trees.language import NUMBER, Branch, Language, Nodes, constant, nodes_of
from engine.trees.machine import Machine
from engine.trees.writing import written
from engine.wording import number

if TYPE_CHECKING:
    from engine.operators.stage import Setup

DEFAULT_RANGE = (-1.0, 1.0)

_LARGE = 1000  # training rows, past which the search is in single precision
_EXACT = {np.float64: 1e-9, np.float32: 1e-5}  # of the baseline's error: less is as good as none


class Regression(Supervised):
    """Evolve a formula that predicts a column of numbers, or that matches a formula of yours."""

    is_error = True
    kind = "regression"
    label = "Evolve a formula"
    rounds = True

    sample: Annotated[str, sample_of("planets", "penguins")] = "none"
    expression: Annotated[
        str, Parameter("Formula", "With no table: the formula to be found again, from its values.")
    ] = "x^4 + x^3 + x^2 + x"
    variables: Annotated[
        dict[str, tuple[float, float]] | None, replace(RANGES, blank="-1 to 1")
    ] = None
    rows: Annotated[
        int,
        Parameter(
            "Rows",
            "At how many random points that formula is worked out.",
            FEWEST_ROWS,
            limits.INDIVIDUALS,
        ),
    ] = 60
    functions: Annotated[
        str,
        Parameter(
            "Functions",
            f"What the inner nodes may be, from {' '.join(ARITHMETIC)}.",
            shape='some names, such as "+ - * / sin"',
        ),
    ] = "+ - * / sqrt"
    constants: Annotated[
        bool,
        Parameter("Random constants", "Whether a leaf may be a number, from -5 to 5 in tenths."),
    ] = True
    scaling: Annotated[
        Literal["automatic", "linear", "proportional", "none"],
        Parameter(
            "Scaling",
            "Each tree is given the slope and the intercept that fit best, or just the slope, or "
            "neither. Automatic is linear, but proportional if the error is relative.",
            advanced=True,
        ),
    ] = "automatic"
    misses: Annotated[
        Literal["automatic", "absolute", "relative"],
        Parameter(
            "Error",
            "The root mean square of the misses, or of each over its target. Automatic is relative "
            "if the target is positive and spans more than a hundredfold.",
            advanced=True,
        ),
    ] = "automatic"
    parsimony: Annotated[
        float,
        parsimony_of("The cost is the error times exp(this × nodes / training rows).", "1 to 4"),
    ] = 2.0

    @field_validator("functions", mode="before")
    @classmethod
    def _check_functions(cls, given: Any) -> str:
        return function_names(given, ARITHMETIC)

    # The data

    @property
    def is_typed(self) -> bool:
        """Whether the table is made from the formula."""
        return not self.table and self.sample == "none"

    @cached_property
    def formula(self) -> Formula:
        ranges = self.variables or dict.fromkeys(parse(self.expression).variables, DEFAULT_RANGE)
        return Formula(expression=self.expression, variables=ranges)

    def ranges(self) -> Ranges:
        return self.formula.ranges() if self.is_typed else {}

    def own_table(self) -> tuple[str, str]:
        if not self.is_typed:
            table, target = super().own_table()
            return table, "body_mass_g" if self.sample == "penguins" and not self.target else target
        names, (low, high) = list(self.ranges()), np.array([*self.ranges().values()]).T
        points = low + (high - low) * np.random.default_rng(1).random((self.rows, len(names)))
        with np.errstate(all="ignore"):
            values = self.formula.evaluate(points)
        target = next(name for name in ("y", "z", "value", "value of it") if name not in names)
        columns = [*map(of_numbers, names, points.T)]
        columns.append(of_numbers(target, np.where(np.isfinite(values), values, np.nan)))
        return write_table(columns), target

    def check_target(self, target: Column) -> None:
        if (numbers := target.numbers) is None:
            reason = "holds words; choose a column of numbers, or classification for this one."
            raise SettingError("target", f'"{target.name}" {reason}')
        if np.nanmin(numbers) == np.nanmax(numbers):
            raise SettingError("target", f'"{target.name}" is the same in every row.')
        if self.misses == "relative" and (numbers == 0).any():
            raise SettingError("misses", f'cannot be relative, as "{target.name}" is 0 somewhere.')

    def language(self, study: Study) -> Language:
        language = Language(NUMBER)
        for name in self.functions.split():
            language.add([ARITHMETIC[name]])
        inputs = [each for each in study.inputs if len(each.training)]
        for each in inputs:
            if each.is_numeric:
                language.add([each.variable()])
            else:
                language.add(each.is_category(name, NUMBER) for name in each.categories)
        if self.constants or len(language.symbols) == 1 + len(self.functions.split()):
            tenths = (constant(step / 10) for step in range(-50, 51) if step)
            language.add(tenths, weight=max(0.5, len(inputs) / 4))
        return language

    def actual(self, part: str) -> Array:
        assert self.study.target.numbers is not None
        return self.study.target.numbers[self.study.parts[part]]

    # Judging trees

    @property
    @once_per_split
    def is_relative(self) -> bool:
        target = self.actual("training")
        is_wide = bool(0 < 100 * target.min() < target.max())
        return self.misses == "relative" or (self.misses == "automatic" and is_wide)

    @property
    def error_name(self) -> str:
        return "relative error" if self.is_relative else "error"

    @property
    @once_per_split
    def precision(self) -> type:
        """Single is several times as quick, and enough for many rows of moderate numbers."""
        columns = [each.training for each in self.study.inputs if each.is_numeric]
        is_moderate = all(map(_is_moderate, [*columns, self.actual("training")]))
        is_large = len(self.study.parts["training"]) > _LARGE
        return np.float32 if is_large and is_moderate else np.float64

    @once_per_split
    def _fitter(self, number: type) -> Fitter:
        automatic = "proportional" if self.is_relative else "linear"
        scaling = automatic if self.scaling == "automatic" else self.scaling
        return Fitter(self.actual("training"), self.is_relative, scaling, number)

    def errors(self, trees: Sequence[Nodes]) -> Array:
        values = self.machine("training", self.precision).run_all(trees)
        return self._fitter(self.precision).fit(values).errors

    @property
    def negligible(self) -> float:
        return _EXACT[self.precision] * self.error(np.array(self.baseline), "training")  # type: ignore[index]

    def costs(self, errors: Array, sizes: Array) -> Array:
        each = self.parsimony / len(self.study.parts["training"])
        return (errors + self.negligible) * np.exp(np.minimum(each * sizes, 200))

    def rounding(self, solutions: Array) -> Array:
        """A sine of something huge can come out as anything on another computer."""
        symbols = self.bench.language.symbols
        is_inexact = [bool(symbol.takes) and symbol.label in INEXACT for symbol in symbols]
        inexact = np.array(is_inexact)[solutions].any(axis=-1)
        slack = self.costs(np.array(9 * self.negligible), np.count_nonzero(solutions, axis=-1))
        return np.where(inexact, np.inf, slack)

    @property
    def baseline(self) -> float:
        target = self.actual("training")
        if not self.is_relative:
            return float(np.mean(target))
        inverse = np.abs(target).min() / target
        return float(np.abs(target).min() * inverse.sum() / (inverse * inverse).sum())

    @np.errstate(all="ignore")
    def error(self, predictions: Array, part: str) -> float:
        actual = self.actual(part)
        if not self.is_relative:
            return _rms(predictions - actual)
        least = np.abs(self.actual("training")).min()  # stands in for a test row's 0
        return _rms((predictions - actual) / np.where(actual == 0, least, actual))

    # The result

    @np.errstate(all="ignore")
    def scale(self, chromosome: Array) -> tuple[float, float]:
        """Its slope and its intercept, with no more digits than make a difference."""
        values = self.machine().run_all([nodes_of(chromosome)])
        fits = self._fitter(np.float64).fit(values.copy())
        slope, intercept, error = (float(each[0]) for each in fits)
        allowed = 1.001 * error + self.negligible / 1000
        for digits in range(3, 17):
            short = float(f"{slope:.{digits}g}")
            for offset in (0.0, float(f"{intercept:.{digits}g}")):
                if self.error(short * values[0] + offset, "training") <= allowed:
                    return short, offset
        return slope, intercept

    @np.errstate(all="ignore")
    def predict(self, chromosome: Array, machine: Machine) -> Array:
        slope, intercept = self.scale(chromosome)
        if not slope:
            return np.full(machine.rows, intercept)
        return slope * machine.run_all([nodes_of(chromosome)])[0] + intercept

    @np.errstate(all="ignore")
    def metrics(self, solution: Array) -> dict[str, float]:
        metrics: dict[str, float] = {}
        for part, prefix in (("training", "train"), ("test", "test")):
            if len(actual := self.actual(part)):
                predictions = self.predict(solution, self.machine(part))
                rmse = _rms(predictions - actual)
                r2 = 1 - np.square(np.divide(rmse, _rms(actual - actual.mean())))
                figures = {"error": self.error(predictions, part), "rmse": rmse, "r2": float(r2)}
                metrics |= {f"{prefix}_{name}": value for name, value in figures.items()}
        return metrics | super().metrics(solution)

    def verdict(self, chromosome: Array, part: str) -> str:
        ours, theirs = (number(self.errors_of(each)[part], 3) for each in (chromosome, None))
        r2 = self.metrics(chromosome)["test_r2" if part == "test" else "train_r2"]
        explained = f"; R² {number(r2, 4)}" if np.isfinite(r2) else ""
        return f"{self.error_name} {ours}, against {theirs} for a constant{explained}"

    def text(self, chromosome: Array) -> str:
        """A function's protection is written out wherever some row of the table needs it."""
        nodes = nodes_of(chromosome)
        machines = [self.machine(part) for part in self.study.parts]

        def template(branch: Branch) -> str:
            if not branch.children or branch.symbol.label not in GUARDS:
                return branch.symbol.text
            index, needs, guarded = GUARDS[branch.symbol.label]
            operand = nodes[branch.children[index].place : _end(branch.children[index])]
            is_needed = any(needs(machine.run_all([operand])).any() for machine in machines)
            return guarded if is_needed else branch.symbol.text

        return self._scaled(chromosome, *written(self.nested(chromosome), template))

    def listing(self, chromosome: Array) -> str:
        text = self.text(chromosome)
        keys = {
            "div(": "div(a, b) is a / b, or 1 where b is 0.",
            "plog(": "plog(x) is ln |x|, or 0 at 0.",
        }
        notes = [note for call, note in keys.items() if call in text]
        return "\n\n".join([f"{self.columns[0].name} = {text}", *notes])

    def body(self, chromosome: Array) -> Iterator[str]:
        code = written(self.nested(chromosome), lambda branch: branch.symbol.code)
        yield f"return {self._scaled(chromosome, *code)}"

    def scaling_of(self, chromosome: Array) -> str:
        """What is made of the tree's value; nothing, if it is used as it is."""
        text = self._scaled(chromosome, "tree", 9)
        return "" if text == "tree" else f"Predicts {text}"

    def _scaled(self, chromosome: Array, text: str, binding: int) -> str:
        slope, intercept = self.scale(chromosome)
        if not np.isfinite([slope, intercept]).all():
            return text
        if not slope:
            return repr(intercept)
        if slope != 1:
            text = f"{slope!r} * " + (text if binding > 6 else f"({text})")
        return text + (f" {'+-'[intercept < 0]} {abs(intercept)!r}" if intercept else "")

    # In the form

    @property
    def title(self) -> str:
        return self.formula.title if self.is_typed else super().title

    def as_dict(self) -> dict[str, Any]:
        data = super().as_dict()
        if self.is_typed:
            return data | {"variables": {name: list(x) for name, x in self.ranges().items()}}
        return {key: x for key, x in data.items() if key not in ("expression", "variables", "rows")}

    def idle(self, setup: "Setup") -> set[str]:
        return {"target"} if self.is_typed else {"expression", "variables", "rows"}

    def recommended(self, encoding: str) -> dict[str, Any]:
        usual = super().recommended(encoding)
        usual["algorithm"] |= {"population": 1000}
        return usual | {"stop": {"generations": 200, "stall": 60}}


def _rms(values: Array) -> float:
    unit = float(np.abs(values).max()) or 1.0
    return unit * float(np.sqrt(np.mean(np.square(values / unit))))


def _is_moderate(values: Array) -> bool:
    largest = np.abs(values).max(initial=0)
    return bool(largest == 0 or (1e-4 < largest < 1e6 and not 0 < values.std() < 1e-3 * largest))


def _end(branch: Branch) -> int:
    return _end(branch.children[-1]) if branch.children else branch.place + 1
