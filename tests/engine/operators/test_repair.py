"""Knapsack repair, against a plain loop."""

import numpy as np
import pytest

from engine.operators.repair import repair


def plain(row, values, weights, capacity):
    ranked = sorted(range(len(row)), key=lambda i: -values[i] / weights[i] if weights[i] else -1e99)
    row = row.copy()
    for item in reversed(ranked):
        if (row * weights).sum() > capacity:
            row[item] = 0
    for item in ranked:
        if (row * weights).sum() + weights[item] <= capacity:
            row[item] = 1
    return row.tolist()


def test_the_worst_are_dropped_and_the_best_that_fit_are_added():
    values, weights = np.array([3.0, 20, 12, 1]), np.array([3.0, 5, 6, 2])
    packed = np.array([[1, 1, 1, 1], [0, 0, 1, 0], [0, 0, 0, 1]], np.uint8)
    assert repair(packed, values, weights, 9).tolist() == [[1, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1]]


@pytest.mark.parametrize("share", [0, 0.05, 0.5, 1.1])
@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize(("rows", "items"), [(0, 4), (10, 2), (50, 9), (30, 150)])
def test_each_row_is_what_a_plain_loop_makes(rows, items, whole, share):
    random = np.random.default_rng(items)
    values, weights = random.integers(8, size=(2, items)) * (1 if whole else random.random(items))
    packed = (random.random((rows, items)) < random.random((rows, 1))).astype(np.uint8)
    packed.flags.writeable = False
    capacity = share * weights.sum()
    repaired = repair(packed, values, weights, capacity)
    assert (repaired.shape, repaired.dtype) == (packed.shape, packed.dtype)
    assert repaired.tolist() == [plain(row, values, weights, capacity) for row in packed]


@pytest.mark.parametrize("seed", range(20))
def test_tenths_fit_however_they_round_and_whatever_the_other_rows(seed):
    random = np.random.default_rng(seed)
    values, weights = random.integers(8, size=(2, 40)) / 10
    packed, capacity = random.integers(2, size=(50, 40), dtype=np.uint8), (30 + seed) / 10
    for before, row in zip(packed, repair(packed, values, weights, capacity), strict=True):
        assert (row * weights).sum() <= capacity
        assert (row == repair(before[None], values, weights, capacity)).all()
