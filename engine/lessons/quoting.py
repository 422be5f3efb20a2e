"""Putting facts into a lesson's text, and checking its claims. Nothing in it is run as code."""

import operator
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import isnan
from typing import NamedTuple

import numpy as np

from engine.errors import InputError, SettingError, suggest
from engine.lessons.facts import Facts
from engine.problems.expression import CONSTANTS, FUNCTIONS
from engine.problems.parser import parse
from engine.wording import number, shorten

_QUOTE = re.compile(r"\{\{|\}\}|\{([^{}:]+)(?::([^{}]*))?\}")
_NAME = re.compile(r"(?<![\w.])([^\W\d]\w*)(?:\[(\d{1,9})\])?")
_FORM = re.compile(r"\.\d[f%]")
_RELATION = re.compile(r"(<=|>=|<|>|==?)")
_HOLDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Piece(NamedTuple):
    text: str
    is_quoted: bool


def quoted(text: str, facts: Facts) -> list[Piece]:
    """The text, with what each {formula} or {formula:.2f} comes to."""
    return list(_pieces(text.strip(), facts))


def plain(pieces: Sequence[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


def holds(claim: str, facts: Facts) -> bool:
    """For a chain of comparisons, such as "0 < best - mean <= 2"."""
    parts = _RELATION.split(claim)
    values = [_value(side, facts) for side in parts[::2]]
    if len(values) < 2 or any(isinstance(value, str) for value in values):
        raise InputError(f'The claim "{shorten(claim, 60)}" must compare numbers by <, > or =.')
    pairs = zip(parts[1::2], pairwise(values), strict=True)
    return all(_HOLDS.get(sign, np.isclose)(*pair) for sign, pair in pairs)


def _pieces(text: str, facts: Facts) -> Iterator[Piece]:
    done = 0
    for match in _QUOTE.finditer(text):
        yield Piece(text[done : match.start()], False)
        formula, form = match.groups()
        yield (
            Piece(_written(_value(formula, facts), form), True)
            if formula
            else Piece(match[0][0], False)
        )
        done = match.end()
    yield Piece(text[done:], False)


def _written(value: float | str, form: str | None) -> str:
    if form and not _FORM.fullmatch(form):
        raise InputError(f'"{shorten(form, 20)}" is no way to write a number; use .2f or .0%.')
    if isinstance(value, str):
        return shorten(value, 400)
    if isnan(value):
        return "(none)"
    usual = f"{value:,.0f}" if abs(value) >= 1000 and abs(value) < 1e15 else number(value, 4)
    return re.sub(r"^-", "−", format(value, f"z,{form}") if form else usual)


def _value(formula: str, facts: Facts) -> float | str:
    if alone := _NAME.fullmatch(formula.strip()):
        return _fact(alone, facts)
    values: dict[str, float | str] = {}

    def as_variable(match: re.Match[str]) -> str:
        if match[1] in FUNCTIONS.keys() | CONSTANTS.keys() and match[1] not in facts:
            return match[0]
        values[name := f"v{len(values)}"] = _fact(match, facts)
        return f" {name} "

    try:
        expression = parse(_NAME.sub(as_variable, formula), list(values))
        with np.errstate(all="ignore"):
            point = np.array([[values[name] for name in expression.variables]], float)
            return float(expression.evaluate(point).item())
    except (SettingError, ValueError, KeyError):
        raise InputError(f'"{shorten(formula.strip(), 60)}" is not a formula of numbers.') from None


def _fact(match: re.Match[str], facts: Facts) -> float | str:
    name, index = match[1].lower(), match[2]
    if name not in facts:
        raise InputError(f'"{name}" is not a fact of this step; {suggest(name, facts)}')
    try:
        return facts[name](*[int(index)] if index else [])
    except (TypeError, ValueError, IndexError):
        cure = f"there is no {match[0]}" if index else f"{name} needs a number, as in {name}[1]"
        raise InputError(f"In this step, {cure}.") from None
