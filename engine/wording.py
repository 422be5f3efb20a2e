"""Results in words, for the command line and the window alike."""

import textwrap
from collections.abc import Sequence
from math import isnan
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.snapshot import Snapshot

_MOST_LISTED = 10

STOP_REASONS = {
    "generations": "Reached the last generation.",
    "evaluations": "Used up the evaluations.",
    "target": "Reached the target.",
    "stall": "Stopped improving.",
    "seconds": "Used up the time.",
    "uniform": "All individuals are alike.",
    "interrupted": "Interrupted.",
}


def number(value: float, digits: int = 6) -> str:
    if 10**digits - 0.5 <= abs(value) < 1e7:  # 1754, not 1.75e+03
        return f"{value:.0f}"
    return "invalid" if isnan(value) else f"{value + 0:.{digits}g}"


def apart(*values: float, digits: int = 3) -> list[str]:
    """Numbers with no more digits than it takes to tell those that differ apart."""
    while True:
        texts = [number(value, digits) for value in values]
        if digits >= 12 or len(set(texts)) == len({number(value, 12) for value in values}):
            return texts
        digits += 1


def percent(share: float) -> str:
    if share >= 0.001 or not share:
        return f"{100 * share:.1f}%"
    return f"{100 * share:.1g}%" if share >= 1e-5 else "<0.001%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], noun: str = "") -> str:
    """As in a sentence; or, given what they are, just their number if they are many."""
    if noun and len(items) > _MOST_LISTED:
        return f"{len(items):,} {noun}"
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def name_loci(loci: Sequence[int]) -> str:
    names = listed([str(locus) for locus in loci], "loci")
    return names if len(loci) > _MOST_LISTED else f"{'loci' if len(loci) > 1 else 'locus'} {names}"


def shorten(text: str, room: int) -> str:
    return text if len(text) <= room else text[: room - 3] + "..."


def describe_best(snapshot: "Snapshot", digits: int, room: int) -> str:
    """The best so far, and where it is in at most `room` characters."""
    best = snapshot.log["best_so_far"][-1]
    if isnan(best):
        return "No individual has had a valid fitness; check the formula and its ranges"
    if flaw := snapshot.flaw:
        return flaw
    where = snapshot.setup.genome.solution(snapshot.champion)
    if isinstance(where, list):
        where = textwrap.shorten(" ".join(map(str, where)), room, placeholder=" ...")
    if isinstance(where, dict):
        values = (f"{name} = {number(x, digits)}" for name, x in list(where.items())[:room])
        where = ", ".join(values)
        if len(where) > room:  # never in the middle of a number
            where = where[:room].rpartition(",")[0] + ", ..."
            room += 5
    return f"Best so far {number(best, digits)} at {shorten(where, room)}"
