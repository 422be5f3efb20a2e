"""Tables of the distances between cities: square or one triangle, with or without names."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.files.grid import SAMPLE, Grid, Row
from engine.files.headers import is_remark
from engine.files.numerals import NO_NUMBER, is_number, is_word
from engine.files.routes import check_count, lower_triangle, numbering
from engine.population import Array
from engine.wording import counted


@dataclass(frozen=True)
class DistanceTable:
    grid: Grid
    rows: list[Row]  # those with distances, without their names
    names: list[str]  # of those rows, if they have any
    above: list[str]  # the cells of the row before them, and of the row after
    below: list[str]

    def is_plausible(self) -> bool:
        """Whether it is about as wide as it is long, and not just the x and y of a few cities."""
        counts = [len(_given(row)) for row in self.rows]
        if (
            max(counts, default=0) < 2
            or not 0.8 * len(counts) - 1 <= max(counts) <= 1.2 * len(counts) + 1
        ):
            return False
        return max(counts) > 3 or len(set(counts)) > 1 or self._has_diagonal(NO_NUMBER | {"0"})

    def read(self) -> dict[str, Any]:
        """The "distances", with any "labels" or "numbers"; see `read_cities`."""
        check_count(self.grid.path, max(len(self.rows), 3), explicit=True)
        cells = [_given(row) for row in self.rows]
        rows = np.repeat([row.number for row in self.rows], [len(row) for row in cells])
        flat = [cell for row in cells for cell in row]
        values = self.grid.numbers(flat, lambda index: f"row {rows[index]}")
        given = self._layout([len(row) for row in cells], values)
        check_count(self.grid.path, len(given), explicit=True)
        if not self.names and len(cells) > 2 and _counts_up([row[0] for row in cells]):
            raise self.grid.mistake(
                self.rows[0].number,
                "the first column could be distances or the cities' numbers; name the cities.",
            )

        matrix, where = np.full(given.shape, np.nan), np.zeros(given.shape, dtype=int)
        matrix[given], where[given] = values, rows
        if (wrong := np.nan_to_num(matrix.diagonal()) != 0).any():
            row = where.diagonal()[wrong.argmax()]
            raise self.grid.mistake(row, "the distance from a city to itself must be 0 or blank.")
        for half in (np.tri(len(given), dtype=bool), np.tri(len(given), dtype=bool).T):
            if given.all() and not matrix[half].any():  # a triangle, padded with zeros
                matrix[half] = np.nan
        names = self._all_names(given)
        shown = [name if is_word(name) else f"city {name}" for name in names]
        shown = shown or [f"city {number}" for number in range(1, len(given) + 1)]
        distances = lower_triangle(
            matrix, shown, lambda i, j: f"{self.grid.path}, row {where[i, j]}"
        )
        if names and all(map(str.isdecimal, names)):
            return {"distances": distances} | numbering(np.array(names, dtype=float))
        return {"distances": distances} | ({"labels": names} if names else {})

    def _has_diagonal(self, of: frozenset[str]) -> bool:
        diagonal = ("".join(row.cells[i : i + 1]).lower() for i, row in enumerate(self.rows))
        return all(cell in of or ("0" in of and not cell.strip("0.,")) for cell in diagonal)

    def _layout(self, counts: list[int], values: Array) -> Array:
        """The cells of the square that are given, as a mask `(n, n)`."""
        size, ends = len(counts), np.cumsum(counts)
        square, lower = np.ones((size, size), dtype=bool), np.tri(size, dtype=bool)
        strict = np.tri(size + 1, k=-1, dtype=bool)
        # A triangle includes the diagonal if most of its edge is zeros.
        layouts = [
            square,
            lower if np.median(values[ends - 1]) == 0 else strict,
            lower.T if np.median(values.take(ends - counts, mode="clip")) == 0 else strict.T,
        ]
        if self._has_diagonal(NO_NUMBER):
            layouts.append(~np.eye(size, dtype=bool))
        widths = [layout.sum(axis=1)[layout.any(axis=1)] for layout in layouts]
        best = int(np.argmax([(w == counts).sum() if len(w) == size else -1 for w in widths]))
        for row, count, width in zip(self.rows, counts, widths[best], strict=True):
            if count != width:
                raise self.grid.mistake(
                    row.number,
                    f"found {counted(count, 'distance')} where {width} should be; "
                    "fill the whole square, or one triangle of it.",
                )
        return layouts[best]

    def _all_names(self, given: Array) -> list[str]:
        count, names, header = len(given), self.names, self.above
        if not names:
            return header if len(header) == count else []
        if len(names) == count:
            if header[-count:] != names and sorted(header[-count:]) == sorted(names):
                raise self.grid.mistake(
                    self.rows[0].number, "put the rows in the same order as the columns."
                )
            return names
        # A triangle without its diagonal has no distances in one city's row.
        if given[0].any():
            other = [name for name in self.below[:1] or header[-1:] if name not in names]
            return names + other if other else []
        before = header[: header.index(names[0])] if names[0] in header else header
        before = [name for name in before if name.lower() not in NO_NUMBER]
        return before[-1:] + names if before else []


def find_distances(grid: Grid) -> DistanceTable:
    """The part of a file that would hold distances, if the file is such a table."""
    top = next((i for i, row in enumerate(grid.rows[:SAMPLE]) if _has_distances(row)), 0)
    end = len(grid.rows) - (not any(map(is_number, grid.rows[-1].cells)))
    margin = min(next(i for i, cell in enumerate(row.cells) if cell) for row in grid.rows[top:])
    rows = [Row(number, cells[margin:]) for number, cells in grid.rows[top:end]]
    firsts = [row.cells[0] for row in rows]
    if numbered := _is_numbered(rows):
        top, rows, firsts = top + 1, rows[1:], firsts[1:]
    named = numbered or 2 * sum(map(is_word, firsts)) > len(rows)
    above = _filled(grid.rows[top - 1]) if top else []
    below = _filled(grid.rows[end]) if end < len(grid.rows) else []
    rows = [Row(number, cells[named:]) for number, cells in rows]
    names = firsts if named else []
    if rows and not _given(rows[0]):  # the first city's row in a lower triangle
        rows, names = rows[1:], names[1:]
    if rows and not _given(rows[-1]):  # the last city's row in an upper triangle
        rows, names, below = rows[:-1], names[:-1], names[-1:]
    return DistanceTable(grid, rows, names, above, below)


def _is_numbered(rows: list[Row]) -> bool:
    """Whether the first row and the first column give the cities' numbers."""
    if len(rows) < 4:
        return False
    header, (corner, *firsts) = _filled(rows[0]), (row.cells[0] for row in rows)
    if header[-len(firsts) :] != firsts:
        return False
    # Any symmetric square begins so too, but its corner is like the rest of its diagonal.
    if is_number(corner):
        return len(header) == len(firsts)
    return rows[1].cells[1:2] != [corner] or _counts_up(firsts)


def _counts_up(cells: list[str]) -> bool:
    return cells == [str(number) for number in range(1, len(cells) + 1)]


def _has_distances(row: Row) -> bool:
    cells = _filled(row)
    return not is_remark(cells) and sum(map(is_number, cells)) > sum(map(is_word, cells[1:]))


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _given(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell.lower() not in NO_NUMBER]
