"""What a careful student may get for the shares and their running totals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.population import Array

PLACES, FEWEST_PLACES = 3, 2  # the decimals that are asked for, and that will do
DRAW_PLACES = 2  # of a spin or a coin
HAIR = 1e-9  # more than any error of floating point, and less than any real difference


class Span(NamedTuple):
    low: Array
    high: Array


def written(value: float, places: int) -> str:
    """A half goes up, as at school."""
    return f"{value + HAIR:.{places}f}"


def rounded(values: Sequence[float] | Array, places: int) -> Span:
    """A half may go either way."""
    return Span(np.round(np.subtract(values, HAIR), places), np.round(np.add(values, HAIR), places))


def running(shares: Sequence[float], places: int) -> Span:
    """Some add and then round; others round and then add."""
    last, first = rounded(np.cumsum(shares), places), rounded(shares, places)
    return Span(
        np.minimum(last.low, first.low.cumsum()), np.maximum(last.high, first.high.cumsum())
    )


def are_clear(draws: Sequence[float], edges: Span) -> bool:
    """Whether every draw, as printed, is on one side of each edge wherever that is put."""
    printed, margin = np.round(draws, DRAW_PLACES)[:, None], 0.5 / 10**DRAW_PLACES + HAIR
    return bool(((printed < edges.low - margin) | (printed > edges.high + margin)).all())
