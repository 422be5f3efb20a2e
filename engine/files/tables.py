"""Users' tables, from CSV files and workbooks, as named columns."""

from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import numpy as np

from engine.errors import InputError
from engine.files.grid import SAMPLE, Grid, Row, read_grid
from engine.files.headers import find_top, is_quantity, is_unit, key, unit_in, usual_width
from engine.files.numerals import MISSING, NO_NUMBER, is_number
from engine.population import Array
from engine.wording import counted, listed, shorten

_TOTALS = ("total", "totals", "grandtotal", "sum")


@dataclass(frozen=True)
class InputTable:
    """A table. Its columns are given by their index, which `find` and `require` look up."""

    grid: Grid
    titles: list[Row]  # whatever is above the table
    has_header: bool
    headers: list[str]  # as written, or else "Column 1" and so on
    units: list[str]  # from brackets in the header or a row below it; else empty
    columns: list[tuple[str, ...]]  # as written
    row_numbers: list[int]  # in the file

    def __len__(self) -> int:
        return len(self.row_numbers)

    def find(self, *names: str) -> int | None:
        """The column with the earliest of these names, whatever its case, spacing or unit."""
        for name in names:
            found = [i for i, header in enumerate(self.headers) if header == name]
            if len(found) != 1 or key(name) == name:
                found = [i for i, header in enumerate(self.headers) if key(header) == key(name)]
            if len(found) > 1:
                both = listed([f'"{self.headers[i]}"' for i in found], "columns")
                raise InputError(f'{self.grid.path}: {both} could each be "{name}"; keep one.')
            if found:
                return found[0]
        return None

    def require(self, *names: str) -> int:
        column = self.find(*names)
        if column is None:
            present = shorten(" ".join(", ".join(self.headers).split()), 120)
            cure = f"its columns are {present}" if self.has_header else "add a row of headers"
            raise InputError(f'{self.grid.path} has no column named "{names[0]}"; {cure}.')
        return column

    def is_numeric(self, column: int) -> bool:
        """Whether numbers outnumber words, so that one typing slip does not make categories."""
        cells = self.columns[column]
        given = [cell for cell in cells if cell.lower() not in NO_NUMBER]
        sample = given[:: len(given) // 2000 + 1]
        return 2 * sum(map(is_quantity, sample)) > len(sample)

    def numbers(self, column: int, *, complete: bool = False) -> Array:
        """Floats, `(rows,)`, with NaN where missing, unless they must be `complete`."""
        name = " ".join(self.headers[column].split())
        values = self.grid.numbers(
            self.columns[column], lambda index: f'row {self.row_numbers[index]}, under "{name}"'
        )
        if complete:
            self.refuse(np.isnan(values), f'there is no number under "{name}"; fill it in.')
        return values

    def text(self, column: int) -> list[str]:
        """The cells, empty where missing."""
        return ["" if cell.lower() in MISSING else cell for cell in self.columns[column]]

    def labels(self, *names: str) -> list[str] | None:
        """What the rows are called: a column of words with one of these names, or the first."""
        column = self.find(*names)
        if column is None and not self.is_numeric(0) and len(set(self.columns[0])) > len(self) / 2:
            column = 0
        if column is None or self.is_numeric(column) or not any(self.columns[column]):
            return None
        return list(self.columns[column])

    def refuse(self, wrong: Array, what: str) -> None:
        """Stop at the first row that is `wrong`, a mask `(rows,)`, if there is one."""
        if wrong.any():
            raise self.grid.mistake(self.row_numbers[wrong.argmax()], what)


def read_table(path: Path) -> InputTable:
    return to_sheet(read_grid(path))


def to_sheet(grid: Grid) -> InputTable:
    top, has_header = find_top(grid.rows[:SAMPLE])
    titles, rows = grid.rows[:top], grid.rows[top:]
    headers = rows.pop(0).cells if has_header else []
    units = rows.pop(0).cells if has_header and len(rows) > 1 and _has_units(rows) else []
    if len(rows) > 1 and key(next(filter(None, rows[-1].cells))) in _TOTALS:
        rows.pop()
    if not rows:
        raise InputError(f"{grid.path} has no rows of data below its header.")
    if grid.separator == " " and headers[:1] == ["#"] and len(headers) > usual_width(rows):
        headers = headers[1:]  # as numpy.savetxt writes it
    _check_widths(grid, rows, len(headers) or usual_width(rows))
    if not has_header:
        _check_commas(grid, titles, rows)

    cells = zip_longest(headers, units, *(row.cells for row in rows), fillvalue="")
    columns = [column for column in cells if any(column)]
    return InputTable(
        grid,
        titles,
        has_header,
        headers=[column[0] or f"Column {n}" for n, column in enumerate(columns, 1)],
        units=[unit_in(column[0]) or column[1].strip("()[]-–") for column in columns],
        columns=[column[2:] for column in columns],
        row_numbers=[row.number for row in rows],
    )


def _has_units(rows: list[Row]) -> bool:
    """Units stand above numbers; elsewhere "m" or "s" is a category."""
    first = rows[0].cells
    below = zip(first, rows[1].cells, strict=False)
    above_numbers = any(unit and is_number(cell) for unit, cell in below)
    return above_numbers and all(map(is_unit, first))


def _check_widths(grid: Grid, rows: list[Row], width: int) -> None:
    """A cell too many shifts the rest, as does one too few between spaces."""
    spaced = grid.separator == " "
    for number, cells in rows:
        if len(cells) != width and (spaced or any(cells[width:])):
            cure = "write NA for a missing value and " if spaced else ""
            held = {" ": "a space", ",": "a comma", ";": "a semicolon"}.get(grid.separator)
            raise grid.mistake(
                number,
                f"found {counted(len(cells), 'cell')} where {width} should be; "
                f"{cure}put quotation marks round any cell that holds {held or 'the separator'}.",
            )


def _check_commas(grid: Grid, titles: list[Row], rows: list[Row]) -> None:
    """One name above rows such as 1,5 may head one column with decimal commas."""
    if grid.separator != "," or not titles or titles[-1].number != rows[0].number - 1:
        return
    name = titles[-1].cells
    if len(name) == 1 and ":" not in name[0] and all(is_number(",".join(r.cells)) for r in rows):
        raise grid.mistake(
            rows[0].number,
            "the commas could be decimal or could part two columns; "
            "use decimal points, or give each column a header.",
        )
