"""Reading a worked example as people type it, or paste it from slides and spreadsheets."""

import re
import unicodedata
from itertools import groupby
from typing import Any

from engine.errors import SettingError
from gui.panels.editors import read_number

_BITS = re.compile(r"(?=.*\d)[01IlOo]+")  # look-alikes too, so that they are refused by name
_NONE = re.compile(r"[-–—−0]?|no(ne)?", re.IGNORECASE)


def read_population(text: str, length: int) -> list[str]:
    """A chromosome on each line, whole or in pieces, beside any other columns; or a list."""
    text = re.sub(r"\b0b", "", "\n".join(_lines(text))).strip()
    # A lone bar marks a cut; more are the rules of a table.
    lines = [line.replace("|", "" if line.count("|") == 1 else " ") for line in text.splitlines()]
    rows = [re.findall(r"\w+(?:\.\d+)?", line) for line in lines]
    rows = [row for row in rows if _is_individual(row)]
    words = [word for row in rows for word in row]
    if text and not rows:
        raise SettingError("by_hand.population", "has no string of 0 and 1.")
    sizes = set(map(len, words))
    is_list = sizes == {length} or (min(sizes, default=0) > 1 and re.search(r"\d\W*[,;]", text))
    if len(rows) < 2 or (is_list and all(map(_BITS.fullmatch, words))):
        return words
    return _column_of_bits(rows, length)


def _is_individual(row: list[str]) -> bool:
    """Rather than a heading or a total. A mistyped one counts, so that it is not passed over."""
    has_words = any(word.isalpha() and len(word) > 2 for word in row)
    strings = [word for word in row if _BITS.fullmatch(word) or (word.isdigit() and not has_words)]
    bits = len(re.findall("[01]", "".join(strings)))
    return bits > 2 or (bits > 0 and strings == row)


def _column_of_bits(rows: list[list[str]], length: int) -> list[str]:
    """The widest run of neighbouring columns that hold bits, or its start if that is as wanted."""
    columns = range(max(map(len, rows)))
    are_bits = [all(map(_BITS.fullmatch, (row[i] for row in rows if row[i:]))) for i in columns]
    runs = [list(run) for holds_bits, run in groupby(columns, are_bits.__getitem__) if holds_bits]
    if not runs:  # the rows do not line up, or one is mistyped and will be named
        return [max(row, key=lambda word: word.count("0") + word.count("1")) for row in rows]
    run = max(runs, key=lambda run: len("".join(rows[0][run[0] : run[-1] + 1])))
    readings = [["".join(row[run[0] : last + 1]) for row in rows] for last in run]
    # A last column that differs from the others may be a fitness such as 10.
    is_odd = any(row[run[-1] :] and len(row[run[-1]]) != len(row[run[0]]) for row in rows)
    return readings[-2 if is_odd and set(map(len, readings[-2])) == {length} else -1]


def read_draws(text: str) -> list[Any]:
    """Numbers, with decimal points or commas, or per cent."""
    text = re.sub(r"(?<![\d.,])0,(?=\d+(?![\d.]))", "0.", " ".join(_lines(text)))
    words = re.findall(r"[^\s,;\[\]]+", re.sub(r"\s*%", "/100", text))
    draws = [read_number(word) for word in words]
    if wrong := [draw for draw in draws if isinstance(draw, str)]:
        raise SettingError("by_hand.draws", f'must be numbers from 0 to 1, not "{wrong[0]}".')
    return draws


def read_loci(text: str, key: str, count: int) -> list[list[int]]:
    """A line of loci for each pair or child. Lines that are left off the end have none."""
    lines, lists = _lines(text.rstrip()), []
    labels = [re.match(rf"{n}(\t|\s*[:)]|\. )\s*", line) for n, line in enumerate(lines, 1)]
    if len(lines) > 1 and all(labels):  # the rows are numbered
        lines = [label.string[label.end() :] for label in labels if label]
    for number, line in enumerate(lines, 1):
        if not (_NONE.fullmatch(line) or re.fullmatch(r"(\d{1,9}\b|[\s,;&]|and)+", line)):
            raise SettingError(
                key, f"must be loci, such as 5, 10, or a dash; line {number} is not."
            )
        lists.append([] if _NONE.fullmatch(line) else list(map(int, re.findall(r"\d+", line))))
    return lists + [[]] * (count - len(lists)) if lists else []


def _lines(text: str) -> list[str]:
    return [line.strip() for line in unicodedata.normalize("NFKC", text).splitlines()]
