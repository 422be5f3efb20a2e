"""What trees are made of.

A tree is a row of whole numbers: its nodes' symbols, each before its children, and then zeros. So
(x + 1) * y is the numbers of `* + x 1 y`. Every symbol gives a type and takes some; where there
is just one type, that is ordinary, untyped GP.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from engine.population import Array

NUMBER, TRUTH, CLASS, ACTION = "number", "truth", "class", "action"

Nodes: TypeAlias = list[int]  # one tree, without the zeros


@dataclass(frozen=True, slots=True)
class Symbol:
    label: str  # in a drawing
    gives: str
    takes: tuple[str, ...]
    act: Callable[..., Any]  # on its children's values; or, if it is a leaf, on the inputs
    text: str  # with {0} for its first child, unless it is a leaf
    code: str  # the same, in Python
    binding: int = 9  # a child that binds less tightly than its parent needs brackets
    column: int | None = None  # the input that a leaf reads


class Family(NamedTuple):
    """Symbols that differ only by degree, such as the constants, in order. Most have just one."""

    members: range
    weight: float  # how often it is chosen


class Branch(NamedTuple):
    """A tree in nested form, for whatever reads it as a person would."""

    symbol: Symbol
    place: int
    children: list["Branch"]


BLANK = Symbol("", "", (), lambda inputs: None, "", "")


class Language:
    """A saved run holds symbols by their numbers, so the order of adding them must not change."""

    def __init__(self, root: str) -> None:
        self.root = root  # the type of a whole tree
        self.symbols = [BLANK]
        self.forms: dict[str, list[Family]] = {}  # what each form of tree may use
        self.family_of = [Family(range(1), 0)]

    def add(self, symbols: Iterable[Symbol], *forms: str, weight: float = 1) -> None:
        """A family, for some of the forms; if none is named, the language has only one."""
        first = len(self.symbols)
        self.symbols += symbols
        family = Family(range(first, len(self.symbols)), weight)
        self.family_of += [family] * len(family.members)
        for form in (forms or [""]) if family.members else ():
            self.forms.setdefault(form, []).append(family)

    @cached_property
    def arities(self) -> Array:
        return np.array([len(symbol.takes) for symbol in self.symbols], np.int32)

    @cached_property
    def types(self) -> Array:
        """What each symbol gives, as a number."""
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(each.gives, len(numbers)) for each in self.symbols])

    def nested(self, nodes: Nodes) -> Branch:
        stack: list[Branch] = []
        for place in reversed(range(len(nodes))):
            symbol = self.symbols[nodes[place]]
            stack.append(Branch(symbol, place, [stack.pop() for _ in symbol.takes]))
        return stack.pop()


def nodes_of(chromosome: Array) -> Nodes:
    return chromosome[: np.count_nonzero(chromosome)].tolist()


def leaf(text: str, gives: str, act: Callable[..., Any], code: str, **more: Any) -> Symbol:
    return Symbol(text, gives, (), act, text, code, **more)


def constant(value: float, gives: str = NUMBER) -> Symbol:
    text = repr(value).removesuffix(".0")
    return leaf(
        text, gives, lambda inputs: inputs.number(value), repr(value), binding=9 - 5 * (value < 0)
    )
