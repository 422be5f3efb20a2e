"""Reading a worked example as people type it, or paste it from slides and spreadsheets."""

import re
import unicodedata
from typing import Any

from engine.errors import SettingError
from gui.panels.editors import read_number

_NONE = re.compile(r"[-–—−0]?|no(ne)?", re.IGNORECASE)


def read_population(text: str, length: int) -> list[str]:
    """A chromosome on each line, with any number, label or fitness beside it; or all on one."""
    lines = _lines(text.strip())
    chromosomes = []
    for number, line in enumerate(lines, 1):
        words = [word.removeprefix("0b") for word in re.findall(r"\w+(?:\.\d+)?", line)]
        binary = [word for word in words if word and not word.strip("01")]
        exact = [word for word in binary if len(word) == length > 2]
        if exact and len(lines) > 1:
            chromosomes += exact if len(exact) == len(words) else exact[:1]
        elif len(lines) == 1:
            chromosomes += words
        elif binary and binary == words and not _is_numbered(words):
            chromosomes.append("".join(words))  # in groups, or a cell for each bit
        elif binary and len(longest := max(binary, key=len)) > 2:
            chromosomes.append(longest)
        elif (chromosomes and words) or re.search("[01]{3}", line):
            raise SettingError("by_hand.population", f"has no string of 0 and 1 in line {number}.")
    return chromosomes


def _is_numbered(words: list[str]) -> bool:
    """Whether a line is like "1 01101", rather than like "0110 1101" or "0 1 1 0"."""
    return len(words) > 1 and len(words[0]) <= 2 < len(words[1])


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
    lists = []
    for number, line in enumerate(_lines(text.rstrip()), 1):
        if not (_NONE.fullmatch(line) or re.fullmatch(r"(\d{1,9}\b|[\s,;&]|and)+", line)):
            raise SettingError(
                key, f"must be loci, such as 5, 10, or a dash; line {number} is not."
            )
        lists.append([] if _NONE.fullmatch(line) else list(map(int, re.findall(r"\d+", line))))
    return lists + [[]] * (count - len(lists)) if lists else []


def _lines(text: str) -> list[str]:
    return [line.strip() for line in unicodedata.normalize("NFKC", text).splitlines()]
