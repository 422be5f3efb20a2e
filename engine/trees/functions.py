"""The inner nodes. Arithmetic is protected, so that any subtree can stand in any place."""

from collections.abc import Callable
from typing import Any

import numpy as np

from engine.population import Array
from engine.trees.language import NUMBER, TRUTH, Symbol

_MOST_EXPONENT = 50


def _divide(top: Array, bottom: Array) -> Array:
    return (
        np.where(is_zero, 1, top / bottom)
        if np.count_nonzero(is_zero := bottom == 0)
        else top / bottom
    )


def _logarithm(x: Array) -> Array:
    return np.log(np.abs(x) + (x == 0))


def _named(name: str, act: Callable[..., Any], arity: int = 1, code: str = "") -> Symbol:
    operands = "({0})" if arity == 1 else "({0}, {1})"
    return Symbol(name, NUMBER, (NUMBER,) * arity, act, name + operands, (code or name) + operands)


def between(label: str, sign: str, act: Callable[..., Any], binding: int, *types: str) -> Symbol:
    """One that is written between its two children. `types` are theirs, and then its own."""
    takes, gives = types or (NUMBER, NUMBER)
    text = f"{{0}} {sign} {{1}}"
    return Symbol(label, gives, (takes, takes), act, text, text, binding)


def _choose(test: Array, then: Array, other: Array) -> Array:
    """For truths and classes. On many rows, `np.where` takes ten times as long."""
    return other ^ ((then ^ other) * test)


def choice(gives: str) -> Symbol:
    return Symbol(
        "if",
        gives,
        (TRUTH, gives, gives),
        _choose,
        "if {0} then {1} else {2}",
        "{1} if {0} else {2}",
        0,
    )


ARITHMETIC = {
    "+": between("+", "+", np.add, 5),
    "-": between("−", "-", np.subtract, 5),
    "*": between("×", "*", np.multiply, 6),
    "/": Symbol("÷", NUMBER, (NUMBER, NUMBER), _divide, "{0} / {1}", "div({0}, {1})", 6),
    "sqrt": _named("sqrt", lambda x: np.sqrt(np.abs(x))),
    "sin": _named("sin", np.sin),
    "cos": _named("cos", np.cos),
    "exp": _named("exp", lambda x: np.exp(np.minimum(x, _MOST_EXPONENT))),
    "ln": _named("ln", _logarithm),
    "tanh": _named("tanh", np.tanh, code="math.tanh"),
    "abs": _named("abs", np.abs),
    "min": _named("min", np.minimum, 2),
    "max": _named("max", np.maximum, 2),
}
INEXACT = ("sin", "cos", "exp", "ln", "tanh")  # another computer may round these differently

# For each protected function: which operand can need it, when, and how it is then written.
GUARDS: dict[str, tuple[int, Callable[[Array], Array], str]] = {
    "÷": (1, lambda x: x == 0, "div({0}, {1})"),
    "sqrt": (0, lambda x: x < 0, "sqrt(abs({0}))"),
    "exp": (0, lambda x: x > _MOST_EXPONENT, f"exp(min({{0}}, {_MOST_EXPONENT}))"),
    "ln": (0, lambda x: x <= 0, "plog({0})"),
}
# What exported Python defines, if it calls them.
DEFINITIONS = {
    "div": "def div(a, b):\n    return a / b if b != 0 else 1.0",
    "sqrt": "def sqrt(x):\n    return math.sqrt(abs(x))",
    "sin": "def sin(x):\n    return math.sin(x) if math.isfinite(x) else math.nan",
    "cos": "def cos(x):\n    return math.cos(x) if math.isfinite(x) else math.nan",
    "exp": f"def exp(x):\n    return math.exp(min(x, {_MOST_EXPONENT}))",
    "ln": "def ln(x):\n    return math.log(abs(x)) if x != 0 else 0.0",
}

AND = between("and", "and", np.logical_and, 2, TRUTH, TRUTH)
OR = between("or", "or", np.logical_or, 1, TRUTH, TRUTH)
AT_MOST = between("≤", "<=", np.less_equal, 3, NUMBER, TRUTH)
OVER = between(">", ">", np.greater, 3, NUMBER, TRUTH)
LOGIC = {
    "and": AND,
    "or": OR,
    "not": Symbol("not", TRUTH, (TRUTH,), np.logical_not, "not({0})", "(not ({0}))"),
    "if": choice(TRUTH),
    "nand": Symbol(
        "nand",
        TRUTH,
        (TRUTH, TRUTH),
        lambda a, b: ~(a & b),
        "nand({0}, {1})",
        "(not all([{0}, {1}]))",
    ),
    "nor": Symbol(
        "nor",
        TRUTH,
        (TRUTH, TRUTH),
        lambda a, b: ~(a | b),
        "nor({0}, {1})",
        "(not any([{0}, {1}]))",
    ),
    "xor": Symbol(
        "xor", TRUTH, (TRUTH, TRUTH), np.logical_xor, "xor({0}, {1})", "(bool({0}) != bool({1}))"
    ),
}
