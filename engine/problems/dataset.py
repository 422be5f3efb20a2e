"""A table as settings hold it: plain CSV, with a header, decimal points and empty gaps."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from io import StringIO

import numpy as np

from engine import limits
from engine.errors import SettingError, suggest
from engine.population import Array

_IDENTIFIER = re.compile(
    r"(.*[ _.-])?(id|index|idx|key|uuid)|no\.?|nr\.?|#|unnamed.*"
    r"|(row|case|sample|serial|record)[ _.-]?(no|nr|num|number|names?)?",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Array  # text, empty where it is missing

    @cached_property
    def numbers(self) -> Array | None:
        """With NaN where they are missing; None if it holds words."""
        with suppress(ValueError):
            numbers = np.array([cell or "nan" for cell in self.cells.tolist()], float)
            if np.array_equal(np.isfinite(numbers), self.cells != ""):
                return numbers
        return None

    @property
    def is_named_as_an_id(self) -> bool:
        return bool(_IDENTIFIER.fullmatch(self.name) or re.search(r"[a-z]I[dD]$", self.name))

    def names_rows(self, is_first_of_several: bool) -> bool:
        """Whether it plainly says which row this is, and nothing about it."""
        given = [cell for cell in self.cells.tolist() if cell]
        variety = len(set(given)) / max(1, len(given))
        if self.numbers is None:
            return variety > 0.5 and len(set(given)) >= 5
        if self.name == "Column 1":  # it had no header
            return is_first_of_several and bool((np.diff(self.numbers) == 1).all())
        return self.is_named_as_an_id and variety > 0.8 and not (self.numbers % 1 > 0).any()


@lru_cache(maxsize=4)
def parse_table(text: str) -> list[Column]:
    try:
        header, *rows = [row for row in csv.reader(StringIO(text)) if row] or [[]]
    except csv.Error:
        raise SettingError("table", "has a cell that is too long.") from None
    if len(header) > limits.COLUMNS:
        raise SettingError("table", f"has {len(header):,} columns; the limit is {limits.COLUMNS}.")
    if not rows or any(len(row) != len(header) for row in rows) or len({*header}) < len(header):
        raise SettingError("table", "must be CSV with a header of distinct names, and even rows.")
    columns = zip(*rows, strict=True)
    names = (" ".join(name.split()) for name in header)
    return [
        Column(name, np.array(cells, object)) for name, cells in zip(names, columns, strict=True)
    ]


def write_table(columns: Sequence[Column]) -> str:
    writer = csv.writer(text := StringIO(), lineterminator="\n")
    writer.writerow(column.name for column in columns)
    writer.writerows(zip(*(column.cells.tolist() for column in columns), strict=True))
    return text.getvalue()


def find_column(columns: Sequence[Column], name: str, setting: str) -> Column:
    """By its name; or, if that is unambiguous, whatever its case, spacing or unit."""
    from engine.files.headers import key

    exact = [column for column in columns if column.name == name]
    alike = exact or [column for column in columns if key(column.name) == key(name) != ""]
    if len(alike) == 1:
        return alike[0]
    advice = suggest(name, [column.name for column in alike or columns][:40])
    raise SettingError(setting, f'"{name}" is not {"one" if alike else "a"} column; {advice}')


def of_numbers(name: str, values: Array) -> Column:
    texts = ["" if x != x else repr(x + 0.0).removesuffix(".0") for x in values.tolist()]
    return Column(name, np.array(texts, object))
