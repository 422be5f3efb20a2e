"""A parsed formula. It can do nothing but the arithmetic listed here, in floating point."""

from collections.abc import Callable
from dataclasses import dataclass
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
        stack: list[Array] = []
        for instruction in self.program:
            if isinstance(instruction, int):
                stack.append(values[..., instruction])
            elif not isinstance(instruction, Operation):
                stack.append(instruction)
            elif instruction.arity == 1:
                stack[-1] = instruction.function(stack[-1])
            else:
                right = stack.pop()
                stack[-1] = instruction.function(stack[-1], right)
        result = stack.pop()
        return result if result.ndim else np.full(values.shape[:-1], result)
