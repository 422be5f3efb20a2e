"""What holds for cities and their distances, whichever kind of file they come from."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from engine import limits
from engine.errors import InputError
from engine.files.numerals import plain_numbers
from engine.population import Array

FEWEST_CITIES = 3
MOST_WITH_DISTANCES = 2_000
LARGEST = 1e12  # coordinate or distance, so that a tour's length is exact in a float


def check_count(path: Path, count: int, *, explicit: bool) -> None:
    most = MOST_WITH_DISTANCES if explicit else limits.CITIES
    if count < FEWEST_CITIES:
        raise InputError(f"{path} needs at least {FEWEST_CITIES} cities, and has {count}.")
    if count > most:
        kind = " where distances are listed" if explicit else ""
        raise InputError(f"{path} has {count:,} cities, over the limit of {most:,}{kind}.")


def numbering(numbers: Array) -> dict[str, Any]:
    """The file's own city numbers, if they are whole, distinct and not simply 1 to n."""
    whole = ((numbers == np.trunc(numbers)) & (abs(numbers) <= LARGEST)).all()
    usual = np.array_equal(numbers, np.arange(1, len(numbers) + 1))
    if whole and not usual and len(np.unique(numbers)) == len(numbers):
        return {"numbers": plain_numbers(numbers)}
    return {}


def lower_triangle(
    matrix: Array, names: Sequence[str], place: Callable[[int, int], str]
) -> list[list[float]]:
    """The rows below the diagonal of `(n, n)` distances, in which one half may be NaN."""
    matrix = np.where(np.eye(len(matrix), dtype=bool), 0, matrix)
    if (wrong := (matrix < 0) | (matrix > LARGEST)).any():
        i, j = np.argwhere(wrong)[0]
        raise InputError(
            f"{place(i, j)}: the distance from {names[i]} to {names[j]} is {matrix[i, j]:.15g}, "
            f"but must be from 0 to {LARGEST:g}."
        )
    matrix = np.where(np.isnan(matrix), matrix.T, matrix)
    # Spreadsheets can compute the two directions with different rounding.
    if (wrong := np.tril(abs(matrix - matrix.T) > 1e-14 * matrix)).any():
        i, j = np.argwhere(wrong)[0]
        raise InputError(
            f"{place(i, j)}: {names[i]} to {names[j]} is {matrix[i, j]:.15g} but the way back is "
            f"{matrix[j, i]:.15g}; distances must be the same in both directions."
        )
    return [plain_numbers(matrix[i, :i]) for i in range(1, len(matrix))]
