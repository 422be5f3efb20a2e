"""A problem given by the `fitness` function of the user's own Python file.

Here the code is only ever read. It is run by `child.py`, once the user has agreed.
"""

from dataclasses import replace
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import FiniteFloat, TypeAdapter, model_validator

from engine import limits
from engine.errors import InputError, SettingError, unreadable
from engine.parameters import Parameter
from engine.population import Array
from engine.problems.base import Goal, NumericProblem, Ranges
from engine.problems.child import Function
from engine.problems.formula import DEFAULT_RANGE, GOAL, RANGES, check_ranges
from engine.problems.python_outline import Outline, literal, name_ranges, outline_of
from engine.problems.survey import Survey, shared_survey
from engine.problems.tokens import plain
from engine.trust import is_trusted, trust

if TYPE_CHECKING:
    from engine.operators.stage import Setup

SAMPLE = """\
from math import sin

variables = {"x": (0, 10)}


def fitness(x):
    return 10 * sin(5 * x) + 7 * abs(x - 5) + 10
"""
trust(SAMPLE)


class PythonFunction(NumericProblem):
    """The function called fitness in a Python file of your own. It runs only if you agree."""

    kind = "python"
    label = "Your Python file"

    file: Annotated[
        str | None,
        Parameter(
            "File",
            "The Python file, which is read into the name and the code.",
            blank="a sample",
            shape="a file's name in quotes",
        ),
    ] = None
    name: Annotated[str, Parameter("Name", "What the code is called in messages.", hidden=True)] = (
        "fitness.py"
    )
    code: Annotated[
        str, Parameter("Code", "Python that defines a function, fitness.", hidden=True)
    ] = SAMPLE
    variables: Annotated[
        dict[str, tuple[float, float]] | None,
        replace(RANGES, blank="as the file says, or -10 to 10"),
    ] = None
    goal: Annotated[Goal, GOAL] = "maximize"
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
            if path.stat().st_size > limits.CODE_BYTES:
                raise InputError(
                    f"{path} is over {limits.CODE_BYTES // 1000} kB; move its data out."
                )
            return {"name": path.name, "code": decode_source(path.read_bytes())}
        except OSError as error:
            raise unreadable(path, error) from None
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
        outline = outline_of(self.code)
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
    def _survey(self) -> "Survey":
        return shared_survey(self._function, tuple(self._ranges.items()))

    @model_validator(mode="before")
    @classmethod
    def _take_defaults_from_code(cls, values: Any) -> Any:
        if not isinstance(values, dict) or not isinstance(code := values.get("code", SAMPLE), str):
            return values
        outline = outline_of(code)
        unsaid = [key for key in outline.constants if values.get(key) is None]
        return values | {key: cls._stated(key, outline) for key in unsaid}

    @classmethod
    def _stated(cls, key: str, outline: "Outline") -> Any:
        """A constant of the file's, checked now so that a mistake is traced to its line."""
        node = outline.constants[key]
        try:
            value = literal(node)
            if key == "variables":
                value = name_ranges(value, outline.arguments[: max(1, outline.required)])
                check_ranges(
                    TypeAdapter(dict[str, tuple[FiniteFloat, FiniteFloat]]).validate_python(value)
                )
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
        check_ranges(self._ranges)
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
