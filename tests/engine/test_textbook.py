"""Worked examples from the literature, replayed through the real loop with draws given by hand."""

import numpy as np
import pytest

from engine.evolution import next_generation
from engine.operators.mutation import Flips
from engine.operators.stage import NoDraw
from engine.operators.wheel import Spins
from tests.helpers import finished, genes, make, onemax, population, setup_of, text

SIMPLE_GA = {
    "algorithm__elites": 0,
    "algorithm__selection": "roulette",
    "algorithm__crossover__probability": 0.6,
}


def by_hand(settings, strings, spins, coins, cuts, flips, stages=5):
    setup, algorithm = setup_of(settings), settings.algorithm
    loci = range(1, setup.genome.length + 1)
    masks = genes(*("".join(str(int(locus in each)) for locus in loci) for each in flips))
    draws = (
        Spins(np.array([spins])),
        algorithm.crossover.cut_at(np.array([coins]), np.array([cuts]), setup),
        Flips(masks),
        NoDraw(),
        NoDraw(),
    )
    start = population(setup, *strings)
    return next_generation(start, algorithm.stages()[:stages], draws[:stages], setup)


def maxone(stages):
    return by_hand(
        onemax(10, algorithm__population=6, **SIMPLE_GA),
        ["1111010101", "0111000101", "1110110101", "0100010011", "1110111101", "0100110000"],
        spins=[0.10, 0.46, 0.79, 0.28, 0.62, 0.79],
        coins=[0.1, 0.9, 0.1],
        cuts=[[2], [7], [5]],
        flips=[[6], [5, 10], [6, 9], [], [], [9]],
        stages=stages,
    )


def test_maxone_selection():
    generation = maxone(stages=1)
    assert generation.previous.score.tolist() == [[7, 5, 7, 4, 8, 3]]
    assert (generation.parents + 1).tolist() == [[1, 3, 5, 2, 4, 5]]
    assert generation.children.score.sum() == 39


def test_maxone_crossover():
    expected = ["1110110101", "1111010101", "1110111101", "0111000101", "0100011101", "1110110011"]
    assert text(maxone(stages=2).children, 10) == expected


def test_maxone_whole_generation():
    final = maxone(stages=5).population
    expected = ["1110100101", "1111110100", "1110101111", "0111000101", "0100011101", "1110110001"]
    assert text(final, 10) == expected
    assert final.score.tolist() == [[6, 7, 8, 5, 5, 6]]


def test_goldberg():
    generation = by_hand(
        make({"problem": {"kind": "goldberg"}}, algorithm__population=4, **SIMPLE_GA),
        ["01101", "11000", "01000", "10011"],
        spins=[0.1, 0.3, 0.5, 0.9],
        coins=[0, 0],
        cuts=[[4], [2]],
        flips=[[]] * 4,
    )
    assert generation.previous.score.tolist() == [[169, 576, 64, 361]]
    assert np.bincount(generation.parents[0]).tolist() == [1, 2, 0, 1]
    assert text(generation.population, 5) == ["01100", "11001", "11011", "10000"]
    assert generation.population.score.sum() == 1754


def test_two_points_swap_a_segment():
    settings = onemax(10, algorithm__population=2, algorithm__crossover="n-point", **SIMPLE_GA)
    parents = ["1100110101", "0010101011"]
    generation = by_hand(settings, parents, [0.1, 0.9], [0], [[1, 4]], [[], []])
    assert text(generation.population, 10) == ["1010110101", "0100101011"]


@pytest.mark.parametrize(
    ("kind", "sizes", "string", "values", "fitness", "tolerance"),
    [
        ("michalewicz-1", 22, "1000101110110101000111", [0.637197], 1.586345, 1e-5),
        (
            "michalewicz-2",
            {"x": 18, "y": 15},
            "010001001011010000111110010100010",
            [1.052426, 5.755330],
            20.252640,
            1e-4,
        ),
        ("sine-peaks", 10, "0000011101", [290 / 1023], 52.8982183293, 1e-9),
        ("x2-sin-x", 8, "00011000", [-10 + 480 / 255], -63.618899, 1e-6),
    ],
)
def test_published_decodings(kind, sizes, string, values, fitness, tolerance):
    setup = setup_of(make({"problem": {"kind": kind}}, encoding={"kind": "binary", "bits": sizes}))
    decoded = setup.genome.decode(genes(string))
    assert decoded[0, 0] == pytest.approx(values, abs=1e-6)
    assert setup.problem.evaluate(decoded)[0, 0] == pytest.approx(fitness, abs=tolerance)


def share_ending_on_the_best_point(settings):
    run = finished(settings, range(400))
    return np.mean([run.log(i)["best"][-1] > 52.8982 for i in range(400)])


def plain_tutorial_ga(seed):
    """The same GA written the obvious way, less its one mutation in a thousand children."""
    random = np.random.default_rng(seed)
    wholes = random.integers(0, 1024, 100)

    def fitness():
        x = wholes * 10 / 1023
        return 10 * np.sin(5 * x) + 7 * abs(x - 5) + 10

    for _ in range(100):
        wholes = random.choice(wholes, 100, p=fitness() / fitness().sum())
        tails = (2 ** random.integers(1, 10, 50) - 1) * (random.random(50) < 0.6)
        wholes ^= ((wholes[::2] ^ wholes[1::2]) & tails).repeat(2)
    return fitness().max() > 52.8982


def test_the_tutorials_settings_seldom_end_on_the_best_point_and_ours_nearly_always():
    rare = {"kind": "k-bits", "probability": 0.001}
    tutorial = share_ending_on_the_best_point(make(algorithm__elites=0, algorithm__mutation=rare))
    assert tutorial == pytest.approx(np.mean([*map(plain_tutorial_ga, range(400))]), abs=0.07)
    assert tutorial < 0.25
    assert share_ending_on_the_best_point(make()) > 0.97


def test_crossover_speeds_onemax_up():
    def generations(probability):
        values = SIMPLE_GA | {"algorithm__crossover__probability": probability}
        stop = {"target": 20, "generations": 5000}
        run = finished(onemax(20, algorithm__mutation__rate=0.001, stop=stop, **values), range(100))
        return np.mean([len(run.log(i)) - 1 for i in range(100)])

    assert 20 < generations(0.7) < 38
    assert 170 < generations(0) < 340
