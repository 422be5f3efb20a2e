"""What some settings usually do: the quartiles of a hundred runs."""

from dataclasses import dataclass

import numpy as np

from engine.batch import Batch
from engine.experiments.curves import Tracing, quartiles
from engine.experiments.plan import seed_of
from engine.experiments.trials import batch_size
from engine.population import Array
from engine.progress import Progress, silently
from engine.settings import Settings

SEEDS = 100

_POINTS = 600


@dataclass(frozen=True, eq=False)
class Band:
    clock: str  # the column of the log that `times` count
    times: Array
    best_so_far: Array  # (3, times): a quartile, the median, and the other quartile
    mean: Array


def band(settings: Settings, clock: str, generations: int, progress: Progress = silently) -> Band:
    """For as long as a run of so many generations takes."""
    setup = settings.setup(settings.algorithm)
    rule, first, end = "generations", 0, generations
    if clock == "evaluations":
        rule, first, end = clock, setup.size, setup.size + generations * setup.brood
    times = np.unique(np.linspace(first, end, _POINTS).round().astype(int))
    rules = {"generations": None, "evaluations": None, "seconds": None, rule: end}
    settings = settings.model_copy(update={"stop": settings.stop.model_copy(update=rules)})
    seeds, size = [seed_of(settings.seed, run) for run in range(SEEDS)], batch_size(settings)
    curves = []
    for start in range(0, SEEDS, size):
        some = seeds[start : start + size]
        tracings = [Tracing(len(some), times, clock, column) for column in ("best_so_far", "mean")]
        for leg in Batch(settings, some, thorough=True).legs():
            for tracing in tracings:
                tracing.follow(leg)
            progress((start + len(some) * min(1, leg.rows[clock].max() / end)) / SEEDS)
        curves.append([tracing.curves() for tracing in tracings])
    best, mean = (
        quartiles(np.vstack(each), settings.problem) for each in zip(*curves, strict=True)
    )
    return Band(clock, times, best, mean)
