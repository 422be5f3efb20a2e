"""A parsed formula. It can do nothing but the arithmetic listed here, in floating point."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from engine.population import Array


class Operation(NamedTuple):
    function: Callable[..., Any]
    arity: int = 1


CONSTANTS = {"pi": np.pi, "e": np.e}

SIGNS = {
    "+": Operation(np.add, 2),
    "-": Operation(np.subtract, 2),
    "*": Operation(np.multiply, 2),
    "/": Operation(np.divide, 2),
    "%": Operation(np.mod, 2),
    "^": Operation(np.power, 2),
}
NEGATE = Operation(np.negative)

FUNCTIONS = {
    "sin": Operation(np.sin),
    "cos": Operation(np.cos),
    "tan": Operation(np.tan),
    "cot": Operation(lambda x: 1 / np.tan(x)),
    "sec": Operation(lambda x: 1 / np.cos(x)),
    "csc": Operation(lambda x: 1 / np.sin(x)),
    "asin": Operation(np.arcsin),
    "acos": Operation(np.arccos),
    "atan": Operation(np.arctan),
    "sinh": Operation(np.sinh),
    "cosh": Operation(np.cosh),
    "tanh": Operation(np.tanh),
    "asinh": Operation(np.arcsinh),
    "acosh": Operation(np.arccosh),
    "atanh": Operation(np.arctanh),
    "exp": Operation(np.exp),
    "ln": Operation(np.log),
    "log10": Operation(np.log10),
    "log2": Operation(np.log2),
    "sqrt": Operation(np.sqrt),
    "cbrt": Operation(np.cbrt),
    "abs": Operation(np.abs),
    "sign": Operation(np.sign),
    "floor": Operation(np.floor),
    "ceil": Operation(np.ceil),
    "round": Operation(np.rint),
    "min": Operation(np.minimum, 2),
    "max": Operation(np.maximum, 2),
    "mod": SIGNS["%"],
    "pow": SIGNS["^"],
    "atan2": Operation(np.arctan2, 2),
    "hypot": Operation(np.hypot, 2),
}

# Every computer gives the same result for these, to the last digit.
_EXACT = {NEGATE, *(SIGNS[sign] for sign in "+-*/%")} | {
    FUNCTIONS[name] for name in ("sqrt", "abs", "sign", "floor", "ceil", "round", "min", "max")
}

SYNONYMS = {
    "log": "ln",
    "lg": "log10",
    "tg": "tan",
    "ctg": "cot",
    "cosec": "csc",
    "arctg": "atan",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "arctan2": "atan2",
    "fabs": "abs",
    "sgn": "sign",
    "minimum": "min",
    "maximum": "max",
    "power": "pow",
}

# A number, the column of a variable, or an operation on the latest results.
Instruction: TypeAlias = Array | int | Operation


@dataclass(frozen=True, eq=False)
class Expression:
    """A formula's tree, flattened so that operands come before their operation."""

    program: tuple[Instruction, ...]
    variables: tuple[str, ...]
    text: str  # as it was understood, with every operation written out

    @property
    def used(self) -> list[str]:
        """The variables that occur in the formula; others may have been declared as well."""
        columns = {instruction for instruction in self.program if isinstance(instruction, int)}
        return [self.variables[column] for column in sorted(columns)]

    def evaluate(self, values: Array) -> Array:
        """The formula's value (...) at values (..., variables)."""
        stack: list[Any] = []
        for instruction in self.program:
            if type(instruction) is Operation:
                function, arity = instruction
                last = stack.pop()
                stack.append(function(last) if arity == 1 else function(stack.pop(), last))
            else:
                stack.append(values[..., instruction] if type(instruction) is int else instruction)
        result = stack.pop()
        return result if result.ndim else np.full(values.shape[:-1], result)

    def rounding(self, values: Array) -> Array:
        """How much the value moves when the functions' last digits do, as in sin(e^x) at x = 50."""
        random = np.random.default_rng(0)

        def shaken(step: Instruction) -> Instruction:
            if not isinstance(step, Operation) or step in _EXACT:
                return step
            error = 1 + random.choice([-1e-15, 0, 1e-15])
            return Operation(lambda *operands: step.function(*operands) * error, step.arity)

        trials = (replace(self, program=tuple(map(shaken, self.program))) for _ in range(32))
        moves = np.array([trial.evaluate(values) for trial in trials])
        valid = np.isfinite(moves)
        return np.select(
            [valid.all(axis=0), valid.any(axis=0)], [4 * np.ptp(moves, axis=0), np.inf]
        )
