"""A table split into rows for training and for testing. All that is learnt is from the first."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.dice import Stream
from engine.population import Array
from engine.problems.dataset import Column
from engine.trees.language import Language, Symbol, leaf
from engine.trees.machine import Machine
from engine.wording import shorten

_MOST_CATEGORIES = 30


@dataclass(frozen=True, eq=False)
class Input:
    """A column as the trees see it. A missing number is the median, and a missing word no word."""

    place: int
    column: Column
    training: Array  # the values that it has in those rows

    @property
    def is_numeric(self) -> bool:
        return self.column.numbers is not None

    @cached_property
    def usual(self) -> float | str:
        """The median, or the commonest category."""
        if self.is_numeric:
            return float(np.median(self.training)) if len(self.training) else 0.0
        return next(iter(self.categories), "")

    @cached_property
    def categories(self) -> list[str]:
        counts = Counter(self.training.tolist())
        return sorted(counts, key=lambda each: (-counts[each], each))[:_MOST_CATEGORIES]

    @property
    def text(self) -> str:
        name = self.column.name
        return name if name.isidentifier() else f"`{name}`"

    def as_usual(self, rows: int) -> Array:
        return np.full(rows, self.usual, float if self.is_numeric else object)

    def filled(self, values: Array) -> Array:
        return np.where(np.isnan(values), self.usual, values) if self.is_numeric else values

    def variable(self) -> Symbol:
        place = self.place
        return leaf(
            self.text, "number", lambda given: given.columns[place], f"x{place + 1}", column=place
        )

    def is_category(self, category: str, gives: str) -> Symbol:
        """As a number, it is 1 or 0."""
        place, test = self.place, f"{self.text} = {quoted(category)}"

        def act(given: Machine) -> Array:
            matches = given.columns[place] == category
            return matches.astype(given.number) if gives == "number" else matches

        text, code = test, f"x{place + 1} == {category!r}"
        if gives == "number":
            text, code = f"[{test}]", f"float({code})"
        label = f"{shorten(self.column.name, 24)} = {shorten(category, 24)}"
        return Symbol(label, gives, (), act, text, code, 9 if gives == "number" else 3, place)


class Study:
    """The table without the rows that have no target. `strata` are kept in proportion."""

    def __init__(
        self, target: Column, others: Sequence[Column], test: float, seed: int, is_stratified: bool
    ) -> None:
        known = np.flatnonzero(target.cells != "")
        strata = target.cells[known] if is_stratified else np.zeros(len(known))
        is_test = _split(strata, test, seed)
        self.target, self.left_out = target, len(target.cells) - len(known)
        self.parts = {"training": known[~is_test], "test": known[is_test]}
        self.inputs = []
        for place, column in enumerate(others):
            rows = self.parts["training"][column.cells[self.parts["training"]] != ""]
            self.inputs.append(Input(place, column, _values(column)[rows]))

    def columns(self, rows: Array) -> list[Array]:
        return [each.filled(_values(each.column)[rows]) for each in self.inputs]

    def machine(self, language: Language, rows: Array, number: type = np.float64) -> Machine:
        return Machine(language, self.columns(rows), len(rows), number)


def quoted(text: str) -> str:
    return f'"{text}"'


def _values(column: Column) -> Array:
    return column.cells if column.numbers is None else column.numbers


def _split(strata: Array, share: float, seed: int) -> Array:
    """Which rows are for testing. Every stratum keeps at least one for training."""
    order = Stream("split", [seed]).read(0, 1, len(strata))[0, 0].argsort(kind="stable")
    is_test = np.zeros(len(strata), bool)
    for stratum in set(strata.tolist()):
        rows = order[strata[order] == stratum]
        is_test[rows[: min(len(rows) - 1, int(share * len(rows) + 0.5))]] = True
    return is_test
