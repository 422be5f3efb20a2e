"""Symmetric travelling salesman problems in the format of TSPLIB (Reinelt, 1991)."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from engine.errors import InputError
from engine.files.grid import Row
from engine.files.numerals import plain_numbers, to_numbers
from engine.files.routes import LARGEST, check_count, lower_triangle, numbering
from engine.population import Array
from engine.wording import listed, shorten

_METRICS = {"EUC_2D": "euc-2d", "CEIL_2D": "ceil-2d", "ATT": "att", "GEO": "geo"}
# The cells that each layout lists, row by row. One triangle by columns is the other by rows.
_LAYOUTS: dict[str, Callable[[Array, Array], Array]] = {
    "FULL_MATRIX": lambda row, column: (row >= 0) & (column >= 0),
    "UPPER_ROW": np.less,
    "LOWER_ROW": np.greater,
    "UPPER_DIAG_ROW": np.less_equal,
    "LOWER_DIAG_ROW": np.greater_equal,
    "UPPER_COL": np.greater,
    "LOWER_COL": np.less,
    "UPPER_DIAG_COL": np.greater_equal,
    "LOWER_DIAG_COL": np.less_equal,
}
_SECTIONS = ("NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION")
_SIGN = re.compile(
    r"^[^\S\n]*((NODE_COORD|EDGE_WEIGHT|TOUR)_SECTION|EDGE_WEIGHT_TYPE)\b",
    re.IGNORECASE | re.MULTILINE,
)
_KEYWORD = re.compile(r"([A-Z]+(?:_[A-Z]+)*)\s*(:?)\s*(.*)", re.IGNORECASE)


def is_tsplib(text: str) -> bool:
    return bool(_SIGN.search(text, 0, 100_000))


def parse_tsplib(path: Path, text: str) -> dict[str, Any]:
    """The problem as plain data; see `read_cities`."""
    file = _scan(path, text)
    if "TYPE" in file.entries:
        file.choice("TYPE", ["TSP"])
    kind = file.choice("EDGE_WEIGHT_TYPE", [*_METRICS, "EXPLICIT"])
    for name, (row, _) in file.entries.items():
        if name.endswith("_SECTION") and name not in _SECTIONS:
            raise file.mistake(row, f"{name} is not supported; remove it.")
    row, dimension = file.entry("DIMENSION")
    if not re.fullmatch(r"\d{1,18}", dimension):
        raise file.mistake(row, "DIMENSION must be the number of cities.")
    count = int(dimension)
    check_count(path, count, explicit=kind == "EXPLICIT")

    problem = {"name": file.entries.get("NAME", (0, ""))[1].removesuffix(".tsp") or path.stem}
    if kind != "EXPLICIT":
        return problem | _cities(file, "NODE_COORD_SECTION", count) | {"metric": _METRICS[kind]}
    drawn = [
        name for name in ("DISPLAY_DATA_SECTION", "NODE_COORD_SECTION") if name in file.sections
    ]
    cities = _cities(file, drawn[0], count, in_order=True) if drawn else {}
    return problem | cities | {"distances": _distances(file, count)}


@dataclass
class _File:
    path: Path
    entries: dict[str, tuple[int, str]] = field(default_factory=dict)  # each one's row and value
    sections: dict[str, list[Row]] = field(default_factory=dict)

    def mistake(self, row: int, what: str) -> InputError:
        return InputError(f"{self.path}, row {row}: {what}")

    def entry(self, name: str) -> tuple[int, str]:
        if name not in self.entries:
            raise InputError(f"{self.path} has no {name}, which this TSPLIB file needs.")
        return self.entries[name]

    def choice(self, name: str, known: Collection[str]) -> str:
        row, value = self.entry(name)
        word = value.upper().partition(" ")[0]  # some files add their author
        if word not in known:
            only = listed(list(known))
            raise self.mistake(row, f'{name} "{shorten(word, 40)}" is not supported, only {only}.')
        return word

    def numbers(self, section: str) -> tuple[Array, Array]:
        """All the numbers of a section, and the row that each is in."""
        lines = self.sections[section]
        cells = [cell for line in lines for cell in line.cells]
        rows = np.repeat([line.number for line in lines], [len(line.cells) for line in lines])
        commas = any("," in cell for cell in cells)
        marks = set() if commas else {"."}
        values = to_numbers(cells, marks, lambda index: f"{self.path}, row {rows[index]}")
        if np.isnan(values).any():
            raise self.mistake(rows[np.isnan(values).argmax()], "a number is missing.")
        return values, rows


def _scan(path: Path, text: str) -> _File:
    file = _File(path)
    section: list[Row] | None = None
    for row, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.upper() == "EOF":
            break
        keyword = _KEYWORD.fullmatch(line)
        name = keyword[1].upper() if keyword else ""
        if keyword and (keyword[2] or section is None or name.endswith("_SECTION")):
            if name in file.entries and (name.endswith("_SECTION") or name == "DIMENSION"):
                raise file.mistake(row, f"{name} is given twice; keep one.")
            file.entries[name] = row, " ".join(keyword[3].split())
            if name == "DIMENSION" and re.fullmatch(r"\d{5,18}", count := keyword[3].strip()):
                check_count(path, max(int(count), 3), explicit=False)  # before millions of rows
            section = file.sections.setdefault(name, []) if name.endswith("_SECTION") else None
            line = keyword[3]
        if line and section is not None:
            section.append(Row(row, line.split()))
    return file


def _cities(file: _File, section: str, count: int, in_order: bool = False) -> dict[str, Any]:
    start, _ = file.entry(section)
    lines = file.sections[section]
    for row, cells in lines:
        if len(cells) != 3:
            raise file.mistake(row, "a city needs its number, x and y, with spaces between.")
    if len(lines) != count:
        raise file.mistake(start, f"DIMENSION is {count}, but {section} has {len(lines):,} cities.")
    table = file.numbers(section)[0].reshape(count, 3)
    seen = set()
    for (row, _), (number, x, y) in zip(lines, table.tolist(), strict=True):
        if number in seen or not number.is_integer():
            raise file.mistake(row, "each city needs a whole number of its own.")
        if max(abs(x), abs(y)) > LARGEST:
            raise file.mistake(row, f"a coordinate is over the limit of {LARGEST:g}.")
        seen.add(number)
    if in_order:  # to match the rows of the distances
        table = table[table[:, 0].argsort()]
    return {"cities": [plain_numbers(city) for city in table[:, 1:]]} | numbering(table[:, 0])


def _distances(file: _File, count: int) -> list[list[float]]:
    layout = file.choice("EDGE_WEIGHT_FORMAT", _LAYOUTS)
    start, _ = file.entry("EDGE_WEIGHT_SECTION")
    values, rows = file.numbers("EDGE_WEIGHT_SECTION")
    given = _LAYOUTS[layout](*np.ogrid[:count, :count])
    if len(values) != given.sum():
        raise file.mistake(
            start,
            f"{layout} needs {given.sum():,} distances for {count:,} cities, not {len(values):,}.",
        )
    matrix, where = np.full(given.shape, np.nan), np.zeros(given.shape, dtype=int)
    matrix[given], where[given] = values, rows
    names = [f"city {number}" for number in range(1, count + 1)]
    return lower_triangle(matrix, names, lambda i, j: f"{file.path}, row {where[i, j]}")
