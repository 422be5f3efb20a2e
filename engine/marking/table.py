"""The marks as a table: on screen, in the terminal, as CSV and as plain data."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from engine.analysis.verification import Verdict
from engine.files.sheets import Sheet, inert, write_csv
from engine.marking.duplicates import Duplicates, duplicates
from engine.marking.marker import Mark
from engine.wording import counted, listed, shorten

HEADINGS = ("File", "Author", "Problem", "Settings", "Repeats", "Result", "Verdict", "Duplicates")

_WIDTHS = (48, 20, 26, 52, 9, 26, 12, 60)  # at the most, in a terminal
_JOINERS = "\u200c\u200d"  # which some scripts spell names with


def legible(text: str) -> str:
    """On one line, with escapes for what could steer a terminal, or hide or reorder the text."""
    line = " ".join(text.split())
    if line.isprintable():
        return line
    return "".join(c if c.isprintable() or c in _JOINERS else ascii(c)[1:-1] for c in line)


def cells(row: Duplicates, in_full: bool = False) -> list[str]:
    """Under `HEADINGS`."""
    mark, summary = row.mark, row.mark.summary
    repeats = "" if summary.repeats is None else str(summary.repeats)
    name, *others = (x.hand_in.name if in_full else x.hand_in.short for x in (mark, *row.others))
    alike = "; ".join(others) if in_full or len(others) < 2 else f"{others[0]} +{len(others) - 1}"
    alike = f"{row.excuse}: {alike}" if row.excuse else alike
    texts = (name, summary.author, summary.problem, summary.settings, repeats, summary.result)
    return [*map(legible, (*texts, str(mark.finding.verdict), alike))]


def abridged(settings: str, fits: Callable[[str], bool], gap: str = "…") -> str:
    """As many of their parts as fit, and then the last, which is the seed."""
    *parts, seed = re.split(r"(?<!\(μ), ", settings)  # not in the name of the (μ, λ) ES
    while len(parts) > 1 and not fits(settings):
        parts.pop()
        settings = f"{', '.join(parts)} {gap} {seed}"
    return settings


def tally(rows: Sequence[Duplicates]) -> str:
    verdicts = Counter(row.mark.finding.verdict for row in rows)
    counts = ", ".join(f"{verdicts[each]:,} {each!s}" for each in sorted(verdicts))
    text = f"{counted(len(rows), 'hand-in')}: {counts}."
    if alike := sum(bool(row.others) for row in rows):
        excused = sum(bool(row.excuse) for row in rows)
        innocent = f", {excused:,} through a built-in example or a default seed" if excused else ""
        text += f" {alike:,} have duplicates{innocent}."
    return text


def passed_over(others: Sequence[str]) -> str:
    names = listed([*map(legible, others)], "other files") if others else ""
    return names and f"Passed over: {names}."


def as_text(marks: Sequence[Mark], others: Sequence[str]) -> str:
    rows = duplicates(marks)
    table = [[*map(_narrowed, cells(row), HEADINGS, _WIDTHS)] for row in rows]
    words = frozenset(range(len(HEADINGS))) - {HEADINGS.index("Repeats")}
    reasons = [
        legible(f"{mark.hand_in.name}: {mark.finding.verdict!s}: {mark.finding.reason}.")
        for mark in marks
        if mark.finding.verdict > Verdict.CONSISTENT
    ]
    sheet = Sheet(tally(rows), list(HEADINGS), table, words)
    return "\n".join([sheet.as_text(), *reasons, passed_over(others)]).rstrip()


def as_data(marks: Sequence[Mark]) -> list[dict[str, Any]]:
    return [
        {
            "file": mark.hand_in.file,
            "verdict": str(mark.finding.verdict),
            "reason": mark.finding.reason,
            "kind": mark.summary.kind,
            "author": mark.summary.author,
            "problem": mark.summary.problem,
            "settings": mark.summary.settings,
            "repeats": mark.summary.repeats,
            "result": mark.summary.result,
            "duplicates": [each.hand_in.file for each in row.others],
            "example": mark.likeness.example,
            "note": row.in_words(),
        }
        for mark, row in zip(marks, duplicates(marks), strict=True)
    ]


def write_marks(marks: Sequence[Mark], path: Path) -> None:
    rows = [
        [*cells(row, in_full=True), legible(row.mark.finding.reason), legible(row.in_words())]
        for row in duplicates(marks)
    ]
    headings = [*map(str.lower, HEADINGS), "reason", "note"]
    is_ascii = all(cell.isascii() for row in rows for cell in row)
    write_csv(path, [headings, *(map(inert, row) for row in rows)], is_ascii)


def _narrowed(text: str, heading: str, room: int) -> str:
    if heading == "Settings":
        text = abridged(text, lambda each: len(each) <= room, "...")
    return shorten(text, room)
