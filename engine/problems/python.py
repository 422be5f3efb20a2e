"""A problem given by the `fitness` function of the user's own Python file.

Here the code is only ever read. It is run by `child.py`, once the user has agreed.
"""

import ast
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.util import decode_source
from itertools import product
from pathlib import Path
from threading import current_thread, main_thread
from time import perf_counter
from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from pydantic import model_validator

from engine import limits
from engine.errors import InputError, SettingError
from engine.parameters import Parameter
from engine.population import Array
from engine.problems.base import Goal, NumericProblem, Ranges
from engine.problems.child import Function, StoppedError
from engine.problems.formula import DEFAULT_RANGE, Formula
from engine.problems.tokens import plain
from engine.trust import is_trusted, trust

if TYPE_CHECKING:
    from engine.operators.stage import Setup

CODE_BYTES = 200_000
SAMPLE = """\
from math import sin

variables = {"x": (0, 10)}


def fitness(x):
    return 10 * sin(5 * x) + 7 * abs(x - 5) + 10
"""
trust(SAMPLE)

_CONSTANTS = {  # the setting that each of the file's constants stands for
    "variables": "variables",
    "bounds": "variables",
    "goal": "goal",
    "vectorized": "vectorized",
    "vectorised": "vectorized",
}
_SURVEY_SECONDS = 0.5
_SURVEY_STEPS = {1: 4097, 2: 257}  # along each axis at the most, by the number of variables


class PythonFunction(NumericProblem):
    """The function called fitness in a Python file of your own. It runs only if you agree."""

    kind = "python"
    label = "Your Python file"

    file: Annotated[
        str | None,
        Parameter(
            "File",
            "The Python file, which is read into the name and the code.",
            blank="the code below",
            shape="a file's name in quotes",
        ),
    ] = None
    name: Annotated[str, Parameter("Name", "What the code is called in messages.")] = "fitness.py"
    code: Annotated[str, Parameter("Code", "Python that defines a function, fitness.")] = SAMPLE
    variables: Annotated[
        dict[str, tuple[float, float]] | None,
        Parameter(
            "Ranges",
            "The lowest and the highest value of each variable.",
            blank="as the file says, or -10 to 10",
            shape="two numbers for each variable, such as { x = [0, 10] }",
        ),
    ] = None
    goal: Annotated[
        Goal,
        Parameter("Goal", "Whether the highest or the lowest value is wanted."),
    ] = "maximize"
    vectorized: Annotated[
        bool,
        Parameter("Vectorised", "Whether fitness takes many individuals at once, in arrays."),
    ] = False

    @classmethod
    def read(cls, path: Path) -> dict[str, Any]:
        """The settings that stand for a file. It is decoded as Python would, and not run."""
        try:
            if path.exists() and not path.is_file():
                raise InputError(f"{path} is not a file; name one, such as mine.py.")
            if path.stat().st_size > CODE_BYTES:
                raise InputError(f"{path} is over {CODE_BYTES // 1000} kB; move its data out.")
            return {"name": path.name, "code": decode_source(path.read_bytes())}
        except OSError as error:
            raise InputError(f"Cannot read {path}: {str(error.strerror).lower()}.") from None
        except (SyntaxError, ValueError, LookupError):
            raise InputError(f"{path} is not text that Python reads; save it as UTF-8.") from None

    @property
    def maximizes(self) -> bool:
        return self.goal == "maximize"

    @property
    def title(self) -> str:
        return self.name

    @property
    def effort(self) -> int:
        """That of `approximate`, which is what pictures are drawn from."""
        return 32 * len(self._ranges)

    def ranges(self) -> Ranges:
        return self._ranges

    def evaluate(self, solutions: Array) -> Array:
        """Raises UntrustedError until the user agrees, and InputError if their code fails."""
        return self._measure(solutions)

    def optimum(self) -> None:
        """None is known. But the engine asks before anything is drawn, so it is time to survey."""
        self._survey.take(self._measure, is_trusted(self.code))

    def approximate(self, solutions: Array) -> Array:
        """Like `evaluate`, but from the survey alone, so it never waits. NaN without one."""
        return self._survey.interpolate(solutions)

    def as_dict(self) -> dict[str, Any]:
        ranges = {name: list(bounds) for name, bounds in self.ranges().items()}
        return {**super().as_dict(), "variables": ranges}

    def note(self, setup: "Setup") -> str:
        if self._function.spreads:
            given = "an array of individuals" if self.vectorized else "a number"
            return f"fitness is given {given} for each variable"
        shape = f"individuals, {len(self._ranges)}" if self.vectorized else f"{len(self._ranges)},"
        return f"fitness is given one array, of shape ({shape})"

    def _measure(self, solutions: Array, **options: Any) -> Array:
        rows = solutions.reshape(-1, solutions.shape[-1])[:, self._columns]
        return self._function(rows, **options).reshape(solutions.shape[:-1])

    @cached_property
    def _ranges(self) -> Ranges:
        if not self.variables:
            return dict.fromkeys(self._arguments, DEFAULT_RANGE)
        return {plain(name): bounds for name, bounds in self.variables.items()}

    @cached_property
    def _arguments(self) -> list[str]:
        """Those that we fill. One with a default is left alone, unless it has a range."""
        outline = _outline(self.code)
        declared = set(map(plain, self.variables or ()))
        named = [place + 1 for place, name in enumerate(outline.arguments) if name in declared]
        return outline.arguments[: max([1, outline.required, *named])]

    @cached_property
    def _function(self) -> Function:
        spreads = len(self._arguments) > 1 or self._arguments == list(self._ranges)
        return Function(self.name, self.code, spreads, self.vectorized)

    @cached_property
    def _columns(self) -> list[int]:
        """The variables in the order that the function wants them."""
        columns = {name: column for column, name in enumerate(self._ranges)}
        return [columns[name] for name in (self._arguments if self._function.spreads else columns)]

    @cached_property
    def _survey(self) -> "_Survey":
        return _shared_survey(self._function, tuple(self._ranges.items()))

    @model_validator(mode="before")
    @classmethod
    def _take_defaults_from_code(cls, values: Any) -> Any:
        if not isinstance(values, dict) or not isinstance(code := values.get("code", SAMPLE), str):
            return values
        outline = _outline(code)
        unsaid = [key for key in outline.constants if values.get(key) is None]
        return values | {key: cls._stated(key, outline) for key in unsaid}

    @classmethod
    def _stated(cls, key: str, outline: "_Outline") -> Any:
        """A constant of the file's, checked now so that a mistake is traced to its line."""
        node = outline.constants[key]
        try:
            value = _literal(node)
            if key == "variables":
                value = _name_ranges(value, outline.arguments[: max(1, outline.required)])
                _check_ranges(value)
            elif key == "goal":
                value = cls.parameters()[key].choice(value)
            elif not isinstance(value, bool):
                raise ValueError
            return value
        except SettingError as error:
            reason = f"{error.key or key} {error.reason}"
        except (ValueError, TypeError, OverflowError):
            example = {"variables": '{"x": (0, 10)}', "goal": '"minimize"'}.get(key, "True")
            reason = f"{key} is read without running it, so write it out, as in {key} = {example}."
        raise SettingError("code", f"line {node.lineno}: {reason}")

    @model_validator(mode="after")
    def _check_variables(self) -> Self:
        if self.file is not None:  # or the sample would quietly run in its place
            raise SettingError("file", "cannot be read from here; give its text as code instead.")
        if not self.name.isprintable():
            raise SettingError("name", "must be one line of plain text, such as mine.py.")
        if len(self._ranges) < len(self.variables or self._arguments):
            raise SettingError("variables", "has names that differ only in case; rename one.")
        _check_ranges(self._ranges)
        if self._function.spreads:
            for name in self._arguments:
                if name not in self._ranges:
                    cure = f"add {name} = [0, 10]"
                    raise SettingError("variables", f"has no range for {name}; {cure}.")
            for name in self._ranges:
                if name not in self._arguments:
                    reason = "is not an argument of fitness; add it there, or leave it out."
                    raise SettingError(f"variables.{name}", reason)
        return self


def _check_ranges(ranges: Ranges) -> None:
    """They follow the rules for a formula's, so let a formula try them."""
    Formula(expression="x", variables={"x": DEFAULT_RANGE, **ranges})


# What can be known of the code without running it


@dataclass(frozen=True, eq=False)
class _Outline:
    arguments: list[str]  # of fitness, in lower case as the keys of settings are
    required: int  # how many of them have no default
    constants: dict[str, ast.expr]  # by the setting that each stands for


@lru_cache(maxsize=16)
def _outline(code: str) -> _Outline:
    signature, constants = None, {}
    for statement in _parse(code).body:
        match statement:
            case ast.FunctionDef(name="fitness", args=found):
                signature = found
            case ast.Assign(targets=[ast.Name("fitness")], value=ast.Lambda(args=found)):
                signature = found
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                if value and (key := _CONSTANTS.get(name.lower())):
                    constants[key] = value
    if signature is None:
        raise SettingError("code", "has no function called fitness; add def fitness(x): to it.")
    arguments = [plain(each.arg) for each in signature.posonlyargs + signature.args]
    if not arguments or None in signature.kw_defaults:
        raise SettingError("code", "must give fitness plain arguments, as in def fitness(x, y):.")
    return _Outline(arguments, len(arguments) - len(signature.defaults), constants)


def _parse(code: str) -> ast.Module:
    if len(code) > CODE_BYTES:
        raise SettingError("code", f"is over {CODE_BYTES // 1000} kB; move its data out.")
    try:
        with warnings.catch_warnings(action="ignore"):  # the child will give them
            # Compiling runs nothing, and finds more mistakes, such as a stray `return`.
            compile(code, "<your file>", "exec", dont_inherit=True)
            return ast.parse(code)
    except SyntaxError as error:
        where = f"line {error.lineno} " if error.lineno else ""
        reason = error.msg.rstrip(".?")
        raise SettingError("code", f"{where}is not valid Python: {reason}.") from None
    except ValueError:
        raise SettingError("code", "is not plain text; save it as UTF-8.") from None
    except (RecursionError, MemoryError):
        raise SettingError("code", "is nested too deeply; split its longest line.") from None


def _literal(node: ast.expr) -> Any:
    """A value that is written out, or repeated as in [(-5, 5)] * 10. Raises ValueError if not."""
    match node:
        case ast.BinOp(ast.List(items) as left, ast.Mult(), ast.Constant(int(times))):
            if len(items) * times <= limits.GENES:
                return ast.literal_eval(left) * times
    return ast.literal_eval(node)


def _name_ranges(value: Any, arguments: list[str]) -> dict[str, Any]:
    """Ranges by name, from those or from one pair for all the arguments, or a list of pairs."""
    if isinstance(value, dict):
        return {str(name): bounds for name, bounds in value.items()}
    if not isinstance(value, list | tuple):
        raise ValueError
    if all(isinstance(each, int | float) for each in value):
        return dict.fromkeys(arguments, value)
    if len(arguments) == 1:
        return {f"x{number}": bounds for number, bounds in enumerate(value, 1)}
    if len(value) != len(arguments):
        reason = f"must have one range for each of the {len(arguments)} arguments of fitness."
        raise SettingError("variables", reason)
    return dict(zip(arguments, value, strict=True))


# The landscape, for a window that must never wait for the user's code


@dataclass(eq=False)
class _Survey:
    """The fitness on a grid, as fine as half a second allows."""

    bounds: Array  # (variables, 2)
    heights: Array | None = None  # (steps,) or (steps, steps)
    is_taken: bool = False
    was_refused: bool = False

    def take(self, measure: Callable[..., Array], is_allowed: bool) -> None:
        # Should the user agree later, it is for the engine's thread to try again, not the window's.
        if self.is_taken or (self.was_refused and current_thread() is main_thread()):
            return
        self.is_taken, self.was_refused = is_allowed, not is_allowed
        if is_allowed and len(self.bounds) in _SURVEY_STEPS:
            with suppress(InputError):
                self.heights = self._refine(measure)

    def _refine(self, measure: Callable[..., Array]) -> Array | None:
        """Each grid shows how fine a one there is still time for."""
        dimensions = len(self.bounds)
        measure(np.empty((0, dimensions)))  # starting the child is not the function's time
        heights, steps, deadline = None, 3, perf_counter() + _SURVEY_SECONDS
        with suppress(StoppedError):
            while heights is None or steps > 1.2 * len(heights):
                axes = (np.linspace(low, high, steps) for low, high in self.bounds)
                grid = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
                began = perf_counter()
                # The grace is for a misjudged grid, since to stop one costs the child its life.
                found = measure(grid, forgiving=True, seconds=deadline - began + _SURVEY_SECONDS)
                heights, now = np.where(np.isfinite(found), found, np.nan), perf_counter()
                growth = min(100, max(0, deadline - now) / (now - began))
                steps = min(_SURVEY_STEPS[dimensions], int(steps * growth ** (1 / dimensions)))
        return heights

    @np.errstate(all="ignore")
    def interpolate(self, solutions: Array) -> Array:
        """The mean of the corners of each solution's cell, weighted by their nearness."""
        if (heights := self.heights) is None:
            return np.full(solutions.shape[:-1], np.nan)
        low, high = self.bounds.T
        share = np.clip(np.nan_to_num((solutions - low) / (high - low)), 0, 1)
        place = share * (len(heights) - 1)
        cell = np.minimum(place.astype(int), len(heights) - 2)
        total = np.zeros(solutions.shape[:-1])
        for offset in product((0, 1), repeat=len(low)):
            corner = cell + offset
            weight = (1 - abs(place - corner)).prod(axis=-1)
            total += np.where(weight > 0, weight * heights[tuple(np.moveaxis(corner, -1, 0))], 0)
        return total


@lru_cache(maxsize=16)
def _shared_survey(
    function: Function, ranges: tuple[tuple[str, tuple[float, float]], ...]
) -> _Survey:
    """Every edit of the settings makes the problem anew, and should not cost another survey."""
    return _Survey(np.array([bounds for _, bounds in ranges]))
