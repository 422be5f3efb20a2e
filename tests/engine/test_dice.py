from collections import Counter

import numpy as np
import pytest

from engine.dice import Dice, Stream


def dice(runs, each):
    return Dice(np.random.default_rng(0).random((1, runs, each)))


def test_a_stream_gives_the_same_numbers_however_it_is_read():
    whole = Stream("choices", [3]).read(0, 1, 100).ravel()
    stream = Stream("choices", [8, 3])
    for start in (40, 10, 30, 0):
        assert np.array_equal(stream.read(start, 4, 5)[:, 1].ravel(), whole[start : start + 20])


def test_the_largest_uniform_stays_in_range():
    for below in (1, 3, 10, 99_999, 2**32):
        assert Dice(np.full((1, 1, 1), 1 - 2**-53)).integers(below, 1).item() == below - 1


def test_distinct_sets_are_all_equally_likely():
    sets = Counter(map(frozenset, dice(20_000, 3).distinct(5, 1, 3)[0, :, 0].tolist()))
    assert {len(each) for each in sets} == {3}
    assert list(sets.values()) == pytest.approx([2000] * 10, rel=0.08)


@pytest.mark.parametrize("chance", [0, 1e-300, 0.002, 0.05, 0.5, 1])
def test_successes_are_independent_trials(chance):
    hits = dice(20_000, 40).successes(chance, 40)[0]
    per_trial = np.bincount(hits[hits < 40], minlength=40) / 20_000
    assert per_trial == pytest.approx([chance] * 40, abs=4.5 * np.sqrt(chance / 20_000))
    assert (hits < 40).sum(axis=1).var() == pytest.approx(40 * chance * (1 - chance), rel=0.1)


def test_normal_numbers():
    numbers = dice(50_000, 2).normal(1)
    assert (numbers.mean(), numbers.std()) == pytest.approx((0, 1), abs=0.02)
    assert np.mean(np.abs(numbers) < 1.96) == pytest.approx(0.95, abs=0.005)
