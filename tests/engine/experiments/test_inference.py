"""The statistics, against published examples and against counting."""

import statistics
from itertools import combinations, product
from math import erfc, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.experiments.inference import Comparison, compare, holm, summary, wilson


@pytest.mark.parametrize(
    ("successes", "count", "interval"),
    [  # Newcombe (1998), Statistics in Medicine 17, table I
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
        (1, 29, (0.0061, 0.1718)),
    ],
)
def test_wilson(successes, count, interval):
    assert wilson(successes, count) == pytest.approx(interval, abs=5e-5)


def test_a_summary_by_hand():
    found = summary(np.array([2, 4, 4, 4, 5, 5, 7, 9, np.nan]))
    assert found[:7] == (8, 2, 4, 4.5, 5.5, 9, 5)
    assert found.sd == pytest.approx(sqrt(32 / 7))
    margin = 2.3646 * sqrt(32 / 7 / 8)  # Student's t for 7 degrees of freedom, from a table
    assert (found.low, found.high) == pytest.approx((5 - margin, 5 + margin), abs=1e-4)


def test_awkward_samples():
    assert summary(np.array([np.nan])).valid == 0
    assert np.isnan(summary(np.array([3.0])).sd)
    assert summary(np.full(30, 0.1))[6:] == (0.1, 0, 0.1, 0.1)
    assert summary(np.array([1e300, 3e300])).sd == pytest.approx(sqrt(2) * 1e300)


@given(st.lists(st.floats(-1e6, 1e6), min_size=2, max_size=40))
def test_summaries_agree_with_the_standard_library(values):
    found = summary(np.array(values))
    quartiles = statistics.quantiles(values, method="inclusive")
    due = (*quartiles, statistics.mean(values), statistics.stdev(values))
    assert (*found[2:5], found.mean, found.sd) == pytest.approx(due, abs=1e-8)


def wins(sample, baseline):
    return sum((a > b) + (a == b) / 2 for a, b in product(sample, baseline))


def test_small_samples_against_every_way_to_deal_them():
    sample, baseline = [19, 22, 16, 29, 24], [20, 11, 17, 12]
    both = sample + baseline
    others = [wins(hand, {*both} - {*hand}) for hand in combinations(both, 5)]
    p = sum(abs(each - 10) >= abs(17 - 10) for each in others) / len(others)
    (found,) = compare([(np.array(sample), np.array(baseline))])
    assert found == pytest.approx((p, 17 / 20, p))


def test_large_tied_samples_against_the_normal_formula():
    random = np.random.default_rng(1)
    sample, baseline = random.integers(2, 9, 30).tolist(), random.integers(0, 7, 25).tolist()
    ties = sum(t**3 - t for t in map((sample + baseline).count, {*sample, *baseline}))
    variance = 30 * 25 / 12 * (56 - ties / (55 * 54))
    z = (abs(wins(sample, baseline) - 375) - 0.5) / sqrt(variance)
    (found,) = compare([(np.array(sample), np.array(baseline))])
    assert found[:2] == pytest.approx((erfc(z / sqrt(2)), wins(sample, baseline) / 750))


def test_equal_and_invalid_samples():
    same, invalid = np.ones(30), np.full(30, -np.inf)
    alike, worse = compare([(same, same), (invalid, same)])
    assert alike == (1, 0.5, 1)
    assert worse.is_clear and worse.effect == 0


def test_holm():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm(np.array([0.7, 0.6])).tolist() == [1, 1]


def test_a_family_of_equals_is_seldom_told_apart():
    random = np.random.default_rng(2)
    families = random.normal(size=(100, 6, 20))
    alarms = [any(each.is_clear for each in compare([(x, f[0]) for x in f[1:]])) for f in families]
    assert sum(alarms) <= 10


@pytest.mark.parametrize(
    ("effect", "size"), [(0.55, "tiny"), (0.56, "small"), (0.36, "medium"), (0.71, "large")]
)
def test_vargha_and_delaneys_words(effect, size):
    assert Comparison(0, effect).size == size
