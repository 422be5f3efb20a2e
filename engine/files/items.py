"""Items for a knapsack, from a table or in the layouts of Pisinger's instances."""

import re
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np

from engine import limits
from engine.errors import InputError
from engine.files.grid import SAMPLE, Grid, Row, overflow, read_content, to_grid
from engine.files.headers import key
from engine.files.numerals import is_number, plain_numbers
from engine.files.tables import InputTable, to_sheet
from engine.population import Array
from engine.wording import counted

_VALUES = ("value", "values", "profit", "profits", "itemvalue", "benefit", "price", "v", "p")
_WEIGHTS = ("weight", "weights", "itemweight", "weightkg", "mass", "size", "w")
_CAPACITIES = ("capacity", "knapsackcapacity", "maxweight", "weightlimit")
_LABELS = ("name", "itemname", "item", "label", "object")
_CAPACITY = re.compile(
    r"\b(?:capacity|max\.?\s*weight|weight\s*limit)\s*(?:[(\[].*?[)\]]|is|of)?[\s:=,]*"
    r"([-−]?\.?\d(?:[.,'’\s]?\d)*(?:e[-+]?\d+)?)",
    re.IGNORECASE,
)
_ORIGINAL = re.compile(r"n \d+\nc \S+\nz \S+(\ntime \S+)?$", re.MULTILINE)


def read_items(path: Path) -> dict[str, Any]:
    """Plain data: "name", "values" and "weights", with any "capacity" and "labels"."""
    content = read_content(path)
    cut = overflow(content, limits.GENES)  # Pisinger's may be so long, with many instances
    grid = to_grid(path, content[:cut])
    top = grid.rows[:SAMPLE]
    if original := _ORIGINAL.search("\n".join(" ".join(_words(row)) for row in top[:5])):
        skipped = original.string.count("\n", 0, original.start())
        name = " ".join(_words(top[0])) if skipped else path.stem
        return {"name": name} | _original(grid, grid.rows[skipped:], original[0].count("\n") + 1)
    if cut:
        raise _too_many(path)
    if not any(key(cell) in _VALUES + _WEIGHTS for row in top for cell in row.cells):
        rows = [Row(number, [cell for cell in cells if cell]) for number, cells in grid.rows]
        start = next((i for i, row in enumerate(rows) if all(map(is_number, row.cells))), None)
        if start is not None and len(rows[start].cells) == 2:
            return {"name": path.stem} | _counted(grid, rows[start], rows[start + 1 :])
    return {"name": path.stem} | _table(to_sheet(grid))


def _words(row: Row) -> list[str]:
    return " ".join(row.cells).replace(",", " ").split()


def _original(grid: Grid, rows: list[Row], heading: int) -> dict[str, Any]:
    """Lines for n, c, z and time; then number, value, weight and solution, up to a rule."""
    first = Row(rows[0].number, [_words(row)[1] for row in rows[:2]])
    items = []
    for row in takewhile(lambda row: not row.cells[0].startswith("--"), rows[heading:]):
        if len(words := _words(row)) != 4:
            raise grid.mistake(row.number, "an item needs its number, value, weight and 0 or 1.")
        items.append(Row(row.number, words[1:3]))
    return _counted(grid, first, items)


def _counted(grid: Grid, first: Row, rows: list[Row]) -> dict[str, Any]:
    """A count and a capacity; then values and weights, and perhaps a solution."""
    count, capacity = _amounts(grid, first.cells, [first.number] * 2)
    _check_count(grid.path, len(rows) - 1)
    last = rows[-1].cells if rows else []
    if set(" ".join(last).split()) <= {"0", "1"} and (
        len(last) != 2 or len(rows) == count + 1 == 3
    ):
        rows = rows[:-1]
    for number, cells in rows:
        if len(cells) != 2:
            raise grid.mistake(number, "an item needs a value and a weight, and nothing else.")
    if count != len(rows) or not rows:
        raise grid.mistake(
            first.number,
            f"this announces {count} items, and the file has {len(rows):,}; "
            'begin with the count and the capacity, or with the headers "value" and "weight".',
        )
    _check_count(grid.path, len(rows))
    numbers = [row.number for row in rows]
    values, weights = (_amounts(grid, [row.cells[i] for row in rows], numbers) for i in (0, 1))
    return {
        "values": values,
        "weights": weights,
        "capacity": capacity if capacity % 1 else int(capacity),
    }


def _table(sheet: InputTable) -> dict[str, Any]:
    _check_count(sheet.grid.path, len(sheet))
    items: dict[str, Any] = {}
    for name, headers in (("values", _VALUES), ("weights", _WEIGHTS)):
        amounts = sheet.numbers(sheet.require(*headers), complete=True)
        items[name] = _checked(sheet.grid, amounts, sheet.row_numbers)
    if capacities := _capacities(sheet):
        items["capacity"] = capacities[0][1]
    for row, capacity in capacities:
        if capacity != items["capacity"]:
            both = f"{items['capacity']} and {capacity}"
            raise sheet.grid.mistake(row, f"the capacity is given as both {both}; keep one.")
    if labels := sheet.labels(*_LABELS):
        items["labels"] = labels
    return items


def _capacities(sheet: InputTable) -> list[tuple[int, float]]:
    """Each capacity in a title or a column, after the number of its row."""
    grid, found = sheet.grid, []
    for row, cells in sheet.titles:
        # In a CSV file, "Capacity: 1,500" has been cut in two.
        title = ("," if grid.separator == "," else " ").join(filter(None, cells))
        if match := _CAPACITY.search(title):
            found.append((row, _amounts(grid, [match[1]], [row])[0]))
    if (column := sheet.find(*_CAPACITIES)) is not None:
        amounts = sheet.numbers(column)
        rows = np.array(sheet.row_numbers)[~np.isnan(amounts)].tolist()
        found += zip(rows, _checked(grid, amounts[~np.isnan(amounts)], rows), strict=True)
    return found


def _amounts(grid: Grid, cells: list[str], rows: list[int]) -> list[float]:
    return _checked(grid, grid.numbers(cells, lambda index: f"row {rows[index]}"), rows)


def _checked(grid: Grid, amounts: Array, rows: list[int]) -> list[float]:
    for wrong, what in (
        (np.isnan(amounts), "a number is missing; fill it in."),
        (amounts < 0, "values, weights and the capacity cannot be negative."),
        (amounts > limits.MAGNITUDE, f"a number is over the limit of {limits.MAGNITUDE:g}."),
    ):
        if wrong.any():
            raise grid.mistake(rows[wrong.argmax()], what)
    return plain_numbers(amounts)


def _check_count(path: Path, count: int) -> None:
    if count > limits.GENES:
        raise _too_many(path)


def _too_many(path: Path) -> InputError:
    return InputError(f"{path} is over the limit of {counted(limits.GENES, 'item')}.")
