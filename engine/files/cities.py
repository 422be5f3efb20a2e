"""Cities from a TSPLIB file, a table of coordinates or a table of distances."""

from pathlib import Path
from typing import Any

import numpy as np

from engine import limits
from engine.errors import InputError
from engine.files.distance_table import find_distances
from engine.files.grid import SAMPLE, Grid, overflow, read_content, to_grid
from engine.files.headers import key
from engine.files.numerals import plain_numbers
from engine.files.routes import LARGEST, check_count, numbering
from engine.files.tables import InputTable, to_sheet
from engine.files.tsplib import is_tsplib, parse_tsplib

_X = ("x", "xcoordinate", "xcoord", "coordx", "xposition", "xpos", "xkm", "xm", "easting")
_Y = ("y", "ycoordinate", "ycoord", "coordy", "yposition", "ypos", "ykm", "ym", "northing")
_LATITUDE = ("latitude", "lat", "latitudedeg", "latdeg")
_LONGITUDE = ("longitude", "lon", "long", "lng", "longitudedeg", "londeg")
_LABELS = ("city", "cityname", "name", "town", "place", "label", "location")
_NUMBERS = ("id", "number", "no", "cityid", "citynumber", "node", "index", "city")


def read_cities(path: Path) -> dict[str, Any]:
    """Plain data, with a "name" and those of these keys that the file gives.

    - "cities": an [x, y] for each, or a [latitude, longitude] on the globe.
    - "metric": how `distance_matrix` is to measure between them; or else
    - "distances": the rows below the diagonal, [[d21], [d31, d32], ...].
    - "numbers": the file's own, unless they are 1 to n.
    - "labels": the cities' names.
    """
    content = read_content(path)
    if isinstance(content, str) and is_tsplib(content):
        return parse_tsplib(path, content)
    if overflow(content, limits.CITIES):
        raise InputError(f"{path} is over the limit of {limits.CITIES:,} cities.")
    grid = to_grid(path, content)
    if not _has_axes(grid) and (table := find_distances(grid)).is_plausible():
        return {"name": path.stem} | table.read()
    return {"name": path.stem} | _coordinates(to_sheet(grid))


def _has_axes(grid: Grid) -> bool:
    """Whether a header names a coordinate, and not a city called X that has a row as well."""
    rows = [[key(cell) for cell in row.cells[:50]] for row in grid.rows[:SAMPLE]]
    for index, row in enumerate(rows):
        if axes := set(row) & {*_X, *_Y, *_LATITUDE, *_LONGITUDE}:
            return len(axes) > 1 and not axes <= {later[0] for later in rows[index + 1 :]}
    return False


def _coordinates(sheet: InputTable) -> dict[str, Any]:
    on_globe = sheet.find(*_LATITUDE, *_LONGITUDE) is not None and (
        sheet.find(*_X) is None or sheet.find(*_Y) is None
    )
    if sheet.has_header:
        names = (_LATITUDE, _LONGITUDE) if on_globe else (_X, _Y)
        axes, numbers = [sheet.require(*axis) for axis in names], sheet.find(*_NUMBERS)
    else:
        axes, numbers = _unnamed_columns(sheet)
    check_count(sheet.grid.path, len(sheet), explicit=False)

    points = np.column_stack([sheet.numbers(axis, complete=True) for axis in axes])
    if on_globe:
        sheet.refuse(abs(points[:, 0]) > 90, "a latitude must be from -90 to 90 degrees.")
        sheet.refuse(abs(points[:, 1]) > 360, "a longitude must be from -360 to 360 degrees.")
    sheet.refuse(
        abs(points).max(axis=1) > LARGEST, f"a coordinate is over the limit of {LARGEST:g}."
    )
    cities: dict[str, Any] = {
        "cities": [plain_numbers(point) for point in points],
        "metric": "great-circle" if on_globe else "euclidean",
    }
    if numbers is not None and sheet.is_numeric(numbers):
        cities |= numbering(sheet.numbers(numbers))
    if labels := sheet.labels(*_LABELS) or sheet.labels(*_NUMBERS):
        cities["labels"] = labels
    return cities


def _unnamed_columns(sheet: InputTable) -> tuple[list[int], int | None]:
    """The columns of x and y, and that of the cities' numbers if there is one before them."""
    numeric = [column for column in range(len(sheet.columns)) if sheet.is_numeric(column)]
    if len(numeric) == 2:
        return numeric, None
    if len(numeric) == 3:
        first = sheet.numbers(numeric[0])
        if (first == np.trunc(first)).all() and (np.diff(first) > 0).all():
            return numeric[1:], numeric[0]
    raise InputError(
        f"{sheet.grid.path} is neither coordinates nor a square or triangle of distances; "
        "head two columns x and y, or latitude and longitude."
    )
