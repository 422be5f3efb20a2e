"""What every format is read into, before it is cleaned."""

from collections.abc import Iterable, Sequence
from math import nan
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from engine import limits
from engine.errors import InputError
from engine.population import Array

SEMICIRCLE = 180 / 2**31  # in degrees; the unit of FIT's positions

Kind = Literal["speed", "pace", "distance", "positions"]


class Source(NamedTuple):
    """Something that the speed can be had from."""

    kind: Kind
    name: str  # as a sentence calls it
    unit: str  # empty if the file does not say
    values: Array  # `(rows,)`, NaN where missing; positions are latitude and longitude, `(2, rows)`


class Samples(NamedTuple):
    time: Array  # in seconds from any origin; in any order, and perhaps repeated
    heart_rate: Array
    sources: Iterable[Source]  # best first; lazy, so that a mistake in an unused one is harmless
    may_be_typed: bool = False
    remarks: Sequence[str] = ()


class Point(NamedTuple):
    """One sample of a FIT, TCX or GPX file, in the units that all three prescribe."""

    time: float = nan
    heart_rate: float = nan
    speed: float = nan
    distance: float = nan
    latitude: float = nan
    longitude: float = nan


def from_points(path: Path, points: list[Point]) -> Samples:
    rows = np.array(points, dtype=float).reshape(-1, len(Point._fields))
    rows = rows[np.isfinite(rows[:, 0])]
    if not len(rows):
        raise InputError(
            f"{path} has no timed readings, as with a planned route or a run entered by hand; "
            "export a run that was recorded."
        )
    time, heart_rate, speed, distance = rows.T[:4]
    sources = [
        Source("speed", "the recorded speed", "m/s", speed),
        Source("distance", "the recorded distance", "m", distance),
        Source("positions", "the positions", "", rows.T[4:]),
    ]
    return Samples(time, heart_rate, sources)


def check_count(path: Path, count: int) -> None:
    if count > limits.READINGS:
        raise InputError(
            f"{path} is over the limit of {limits.READINGS:,} rows; use a shorter recording."
        )
