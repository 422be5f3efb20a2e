"""Measuring something in every generation of a run, or in evenly spaced ones of a long run."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

import numpy as np

from engine.operators.stage import Generation
from engine.population import Array
from engine.progress import Progress, silently
from engine.snapshot import Snapshot

T = TypeVar("T")

_POINTS = 300
_PAIRS = 30  # whose similarity is kept, in each generation


@np.errstate(all="ignore")
def sample(
    snapshot: Snapshot,
    measure: Callable[[Generation], T],
    known: Mapping[int, T] | None = None,
    progress: Progress = silently,
) -> dict[int, T]:
    """By generation, in order. Those that are already `known` are not measured again."""
    stride = max(snapshot.history.stride, 2 ** (snapshot.number // _POINTS).bit_length())
    replay, found = snapshot.replay(), {}
    for number in sorted({0, *range(1, snapshot.number, stride), snapshot.number}):
        if known and number in known:
            found[number] = known[number]
            continue
        progress(number / (snapshot.number + 1))
        found[number] = measure(
            snapshot.latest if number == snapshot.number else replay.one(number)
        )
    return found


class Adaptation(NamedTuple):
    """The means of what a rate control did in one generation; NaN if there was none."""

    crossing: float = np.nan
    crossed: float = np.nan  # the share of pairs
    mutating: float = np.nan
    threshold: float = np.nan
    similarity: Array = np.full(_PAIRS, np.nan)


def adaptation(generation: Generation) -> Adaptation:
    if not (rates := generation.rates):
        return Adaptation()
    means = Adaptation(rates.crossing.mean(), rates.are_crossed.mean(), rates.mutating.mean())
    if rates.similarity is None:
        return means
    return means._replace(threshold=rates.threshold, similarity=np.resize(rates.similarity, _PAIRS))
