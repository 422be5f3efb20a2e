"""Telling a table's header from the titles above it and the data below, and matching its names."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from statistics import median_low
from unicodedata import normalize

from engine.files.grid import Row
from engine.files.numerals import is_number, is_word

_BRACKETED = re.compile(r"[(\[]([^)\]]*)[)\]]")
_QUANTITY = re.compile(r"[(€£$]?\s?(.*\d)\)?\s?(\D*)")
_YEAR = re.compile(r"(19|20)\d\d")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-–%€£$]?|°[cf]?|deg(rees)?|units?|[kcm]?m|[km]?g|lbs?|m?s|sec|min|h|[br]pm|mph"
    r"|(k?m|min)/(s|h|km)|eur|usd|gbp",
    re.IGNORECASE,
)


def key(name: str) -> str:
    """A name without its letter case, spacing, punctuation or unit in brackets."""
    return re.sub(r"[\W_]", "", _BRACKETED.sub("", normalize("NFKC", name)).casefold())


def unit_in(header: str) -> str:
    found = _BRACKETED.search(normalize("NFKC", header))
    return found[1].strip() if found else ""


def is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(cell))


def is_quantity(cell: str) -> bool:
    """Whether a cell is meant as a number, even if written as 5 kg, $5, (5) or 5-."""
    parts = _QUANTITY.fullmatch(cell[:100])
    return is_number(cell) or bool(parts and is_number(parts[1]) and is_unit(parts[2]))


def is_remark(cells: Sequence[str]) -> bool:
    """Whether a row begins as "# Exported" or "Capacity:" does."""
    return cells[0].startswith(("# ", "//")) or cells[0] == "#" or cells[0].endswith((":", "="))


def usual_width(rows: Sequence[Row]) -> int:
    return Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]


def find_top(rows: Sequence[Row]) -> tuple[int, bool]:
    """The index of the table's first row, and whether that is a header.

    The later rows show which columns hold numbers. A header has words there, and comes before the
    first complete row of data.
    """
    body = [row.cells for row in rows[len(rows) // 2 :]]
    columns = list(zip_longest(*body, fillvalue=""))
    used = [i for i, cells in enumerate(columns) if any(cells)]
    numeric = {i for i in used if sum(map(is_number, columns[i])) > sum(map(is_word, columns[i]))}
    complete = median_low(sum(map(bool, cells)) for cells in body)

    headers: dict[int, int] = {}  # how many columns each candidate would name
    data = []
    for index, (_, cells) in enumerate(rows):
        filled = sum(bool(cells[i]) for i in used if i < len(cells))
        numbers = sum(is_number(cell) for i, cell in enumerate(cells) if i in numeric)
        words = sum(is_word(cell) for i, cell in enumerate(cells) if i in numeric)
        if numbers > words and filled >= complete and not is_remark(cells):
            data.append(index)
            break
        named = all(_YEAR.fullmatch(cell) for cell in cells if is_number(cell))
        if named and (words or not numeric) and filled >= min(2, len(used)):
            if not is_remark(cells) or len(cells) - len(body[-1]) in (0, cells[0] == "#"):
                headers[index] = filled
        elif numbers and not is_remark(cells):
            data.append(index)
    if not headers:
        return data[0] if data else 0, False
    fullest = [index for index, filled in headers.items() if filled == max(headers.values())]
    if not numeric:
        return fullest[0], True
    # A summary with its own header may come first; but words right below a header are bad data.
    top = fullest.pop()
    while fullest and rows[fullest[-1]].number == rows[top].number - 1:
        if is_remark(rows[fullest[-1]].cells) and not is_remark(rows[top].cells):
            break
        top = fullest.pop()
    return top, True
