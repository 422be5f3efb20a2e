"""The statistics of samples of runs. SciPy is slow to load, so it is loaded where it is used."""

from collections.abc import Sequence
from math import nan, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from engine.analysis.statistics import describe
from engine.population import Array

LEVEL = 0.05  # of significance; intervals are at 95%

# Vargha and Delaney's thresholds, as distances of their A from one half.
_EFFECTS = ((0.21, "large"), (0.14, "medium"), (0.06, "small"), (0, "tiny"))


class Summary(NamedTuple):
    """Of the valid values of a sample. `low` and `high` are the confidence interval of the mean."""

    valid: int = 0
    least: float = nan
    lower_quartile: float = nan
    median: float = nan
    upper_quartile: float = nan
    most: float = nan
    mean: float = nan
    sd: float = nan
    low: float = nan
    high: float = nan


class Comparison(NamedTuple):
    p: float  # two-sided
    effect: float  # Vargha and Delaney's A: the chance of beating the baseline; a tie is half
    adjusted: float = nan  # p, after Holm's correction

    @property
    def is_clear(self) -> bool:
        return self.adjusted < LEVEL

    @property
    def size(self) -> str:
        return next(word for least, word in _EFFECTS if round(abs(self.effect - 0.5), 9) >= least)


@np.errstate(all="ignore")
def summary(values: Array) -> Summary:
    from scipy.special import stdtrit

    if not (count := len(values := values[np.isfinite(values)])):
        return Summary()
    _, mean, _, spread = (float(each[0]) for each in describe(values[None].astype(float)))
    sd = spread * sqrt(count / (count - 1)) if count > 1 else nan
    margin = float(stdtrit(count - 1, 1 - LEVEL / 2)) * sd / sqrt(count)
    least, lower, median, upper, most = np.quantile(values, [0, 0.25, 0.5, 0.75, 1]).tolist()
    return Summary(count, least, lower, median, upper, most, mean, sd, mean - margin, mean + margin)


def wilson(successes: int, count: int) -> tuple[float, float]:
    """Wilson's interval for a share, which stays sound near 0 and 1."""
    z = NormalDist().inv_cdf(1 - LEVEL / 2)
    middle = (successes + z * z / 2) / (count + z * z)
    margin = z * sqrt(successes * (count - successes) / count + z * z / 4) / (count + z * z)
    return middle - margin if successes else 0.0, middle + margin if successes < count else 1.0


def compare(pairs: Sequence[tuple[Array, Array]]) -> list[Comparison]:
    """Mann-Whitney tests of samples against their baselines, as one family. Higher is better."""
    if not pairs:
        return []
    from scipy.stats import mannwhitneyu

    tests = []
    for sample, baseline in pairs:
        # Only the order matters, and as ranks even invalid runs, at minus infinity, are numbers.
        distinct, ranks = np.unique(np.concatenate((sample, baseline)), return_inverse=True)
        if len(distinct) == 1:
            tests.append(Comparison(1, 0.5))
            continue
        wins, p = mannwhitneyu(ranks[: len(sample)], ranks[len(sample) :])
        tests.append(Comparison(float(p), float(wins) / (len(sample) * len(baseline))))
    adjusted = holm(np.array([test.p for test in tests])).tolist()
    return [test._replace(adjusted=p) for test, p in zip(tests, adjusted, strict=True)]


def holm(p: Array) -> Array:
    """The smallest of m values is multiplied by m, the next by m - 1, and none overtakes."""
    order, adjusted = p.argsort(kind="stable"), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return adjusted
