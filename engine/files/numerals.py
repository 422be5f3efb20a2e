"""Numbers as people write them: with a decimal point or comma, and perhaps grouped thousands."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import isfinite, nan

import numpy as np

from engine.errors import InputError
from engine.population import Array
from engine.wording import shorten

MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"})
# Among words, these could be categories.
NO_NUMBER = MISSING | {"-", "--", "–", "—", ".", "none", "unknown", "unknown*"}

_OTHER = {".": ",", ",": "."}
_GAPS = " '’\xa0\u2009\u202f"
_LOOKALIKES = str.maketrans("−–－＋．，", "---+.,")
_UNGROUPED = {mark: str.maketrans(mark, ".", _GAPS + _OTHER[mark]) for mark in _OTHER}


def _pattern(mark: str) -> str:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{_OTHER[mark]}{_GAPS}]\d{{3}})+|\d+)"
    return rf"[-+]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"


_NUMBER = {mark: re.compile(_pattern(mark)) for mark in _OTHER}
# A line that is a number with this decimal mark, and not with the other.
_PROOF = {
    mark: re.compile(rf"^(?=.*[.,])(?!{_pattern(_OTHER[mark])}$){_pattern(mark)}$", re.MULTILINE)
    for mark in _OTHER
}


def is_number(cell: str) -> bool:
    cell = cell.translate(_LOOKALIKES)
    return any(pattern.fullmatch(cell) for pattern in _NUMBER.values())


def is_word(cell: str) -> bool:
    return cell.lower() not in NO_NUMBER and not is_number(cell)


def decimal_marks(cells: Sequence[str]) -> set[str]:
    """The decimal marks that these cells prove to be in use: 1,5 does so, and 1,500 does not."""
    lines = "\n".join(cells)
    if "." not in lines and "," not in lines:
        return set()
    lines = lines.translate(_LOOKALIKES)
    return {mark for mark, proof in _PROOF.items() if proof.search(lines)}


def to_numbers(cells: Sequence[str], marks: set[str], place: Callable[[int], str]) -> Array:
    """Floats, with NaN for missing cells. `marks` may be decimal; `place` says where a cell is."""
    lines = "\n".join(["nan" if cell.lower() in NO_NUMBER else cell for cell in cells])
    # Most columns have no grouped digits, and numpy converts those many times faster.
    if not re.search(r"[^-+\deEna\n]", lines.replace(min(marks), "") if len(marks) == 1 else lines):
        with suppress(ValueError):
            values = np.array(lines.replace(",", ".").split("\n"), dtype=float)
            if len(values) == len(cells) and not np.isinf(values).any():
                return values
    values = np.empty(len(cells))
    for index, cell in enumerate(cells):
        try:
            values[index] = _to_number(cell, marks)
        except ValueError as error:
            shown = shorten(" ".join(cell.split()), 40)
            raise InputError(f'{place(index)}: "{shown}" {error}.') from None
    return values


def plain_numbers(values: Array) -> list[float]:
    """A list, of integers if all are whole, so that settings show 7 where the file did."""
    whole = ((values == np.trunc(values)) & (abs(values) < 2**53)).all()
    return (values.astype(np.int64) if whole else values).tolist()


def _to_number(cell: str, marks: set[str]) -> float:
    if cell.lower() in NO_NUMBER:
        return nan
    cell = cell.translate(_LOOKALIKES)
    readings = {
        mark: float(cell.translate(_UNGROUPED[mark]))
        for mark, pattern in _NUMBER.items()
        if pattern.fullmatch(cell)
    }
    if not readings:
        raise ValueError("is not a number; write digits alone, without a unit")
    small, large = min(readings.values(), key=abs), max(readings.values(), key=abs)
    if not isfinite(large):
        raise ValueError("is too large")
    if small == large:
        return small
    if len(marks) == 1:
        return readings[min(marks)]
    raise ValueError(f"could be a thousand times more or less; write {large:.0f} or {cell}0")
