"""Results in words, for the command line and the window alike."""

from math import isnan

from engine.snapshot import Snapshot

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
    return "invalid" if isnan(value) else f"{value + 0:.{digits}g}"


def shorten(text: str, room: int) -> str:
    return text if len(text) <= room else text[: room - 3] + "..."


def describe_best(snapshot: Snapshot, digits: int, room: int) -> str:
    """The best so far, and where it is in at most `room` characters."""
    best = snapshot.log["best_so_far"][-1]
    if isnan(best):
        return "No individual has had a valid fitness; check the formula and its ranges"
    where = snapshot.setup.genome.solution(snapshot.champion)
    if isinstance(where, dict):
        values = (f"{name} = {number(x, digits)}" for name, x in list(where.items())[:room])
        where = ", ".join(values)
        if len(where) > room:  # never in the middle of a number
            where = where[:room].rpartition(",")[0] + ", ..."
            room += 5
    return f"Best so far {number(best, digits)} at {shorten(where, room)}"
