import numpy as np
import pytest

from engine.encodings import bits
from tests.helpers import draw, genes, onemax, setup_of


def children(crossover, length):
    """Children (runs, 2, length) of all zeros and all ones."""
    settings = onemax(length, algorithm={"population": 2, "elites": 0, "crossover": crossover})
    operator, setup = settings.algorithm.crossover, setup_of(settings)
    parents = genes("0" * length, "1" * length).repeat(4000, axis=0)
    return bits.unpack(operator.cross(parents, draw(operator, setup, 4000), setup), length)


def flips(mutation, length):
    settings = onemax(length, algorithm={"population": 6, "mutation": mutation})
    return bits.unpack(draw(settings.algorithm.mutation, setup_of(settings)).masks, length)


@pytest.mark.parametrize("kind", ["one-point", "n-point", "uniform"])
def test_mates_swap_genes_as_often_as_asked(kind):
    pairs = children({"kind": kind, "probability": 0.3}, 130)
    assert (pairs.sum(axis=1) == 1).all()
    assert pairs[:, 0].any(axis=1).mean() == pytest.approx(0.3, abs=0.03)


@pytest.mark.parametrize(("points", "length"), [(1, 2), (1, 130), (2, 10), (5, 130), (9, 4)])
def test_there_are_exactly_so_many_cuts_anywhere_between_genes(points, length):
    first = children({"kind": "n-point", "points": points, "probability": 1}, length)[:, 0]
    cuts = first[:, 1:] != first[:, :-1]
    assert not first[:, 0].any()
    assert set(cuts.sum(axis=1)) == {min(points, length - 1)}
    assert cuts.mean(axis=0) == pytest.approx([cuts.mean()] * (length - 1), abs=0.03)
    assert cuts.any(axis=0).all()


def test_uniform_crossover_tosses_a_fair_coin_for_each_gene():
    first = children({"kind": "uniform", "probability": 1}, 70)[:, 0]
    assert first.mean(axis=0) == pytest.approx([0.5] * 70, abs=0.04)
    assert first.sum(axis=1).var() == pytest.approx(70 / 4, rel=0.1)


def test_no_crossover_copies():
    assert not children("none", 10)[:, 0].any()


@pytest.mark.parametrize(("rate", "expected"), [(0, 0), (0.03, 0.03), (1, 1), (None, 1 / 70)])
def test_each_bit_flips_at_the_rate(rate, expected):
    masks = flips({"kind": "bit-flip", "rate": rate}, 70)
    assert masks.mean(axis=(0, 1)) == pytest.approx([expected] * 70, abs=0.007)
    assert masks.mean(axis=(0, 2)) == pytest.approx([expected] * 5, rel=0.1)


def test_a_great_many_flips_are_all_placed():
    settings = onemax(2000, algorithm={"population": 1201, "mutation": {"rate": 1}})
    masks = draw(settings.algorithm.mutation, setup_of(settings), runs=2).masks
    assert masks.shape[:2] == (2, 1200)
    assert (bits.ones_per_string(masks) == 2000).all()


def test_a_mutant_has_exactly_k_flips():
    counts = flips({"kind": "k-bits", "bits": 3, "probability": 0.25}, 70).sum(axis=2)
    assert set(counts.ravel()) == {0, 3}
    assert np.mean(counts == 3) == pytest.approx(0.25, abs=0.02)
