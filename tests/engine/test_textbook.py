"""Worked examples from the literature, replayed through the real loop with draws given by hand."""

import numpy as np
import pytest

from engine.analysis.narration import narrate
from engine.analysis.walkthrough import Phase, Step, Walkthrough
from engine.encodings import bits
from engine.run import Run
from tests.helpers import example, finished, genes, make, onemax, setup_of


def first_generation(settings):
    founders = Run(settings).snapshot()
    return Walkthrough.of(founders, founders.after(0))


def strings(walk, group):
    return bits.as_text(group.genes, walk.setup.genome.length)


def test_maxone():
    walk = first_generation(example("maxone-by-hand"))
    assert walk.old.fitness.tolist() == [7, 5, 7, 4, 8, 3]
    assert (walk.parents + 1).tolist() == [1, 3, 5, 2, 4, 5]
    crossed = ["1110110101", "1111010101", "1110111101", "0111000101", "0100011101", "1110110011"]
    final = ["1110100101", "1111110100", "1110101111", "0111000101", "0100011101", "1110110001"]
    assert (strings(walk, walk.crossed), strings(walk, walk.new)) == (crossed, final)
    assert walk.new.fitness.tolist() == [6, 7, 8, 5, 5, 6]
    groups = (walk.old, walk.pool, walk.crossed, walk.new)
    assert [group.fitness.sum() for group in groups] == [34, 39, 39, 37]


def test_goldberg():
    walk = first_generation(example("goldberg-by-hand"))
    assert walk.old.fitness.tolist() == [169, 576, 64, 361]
    assert (4 * walk.shares).round(2).tolist() == [0.58, 1.97, 0.22, 1.23]
    assert np.bincount(walk.parents).tolist() == [1, 2, 0, 1]
    assert strings(walk, walk.new) == ["01100", "11001", "11011", "10000"]
    assert "goes from 1170 to 1754" in narrate(walk, Step(Phase.SURVIVE))


def test_two_points_swap_a_segment():
    given = {"population": ["1100110101", "0010101011"], "draws": [0.1, 0.9], "cuts": [[1, 4]]}
    algorithm = {"elites": 0, "selection": "roulette", "crossover": "n-point"}
    walk = first_generation(onemax(10, algorithm=algorithm, by_hand=given))
    assert strings(walk, walk.crossed) == ["1010110101", "0100101011"]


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
        values = {
            "algorithm__elites": 0,
            "algorithm__selection": "roulette",
            "algorithm__crossover__probability": probability,
        }
        stop = {"target": 20, "generations": 5000}
        run = finished(onemax(20, algorithm__mutation__rate=0.001, stop=stop, **values), range(100))
        return np.mean([len(run.log(i)) - 1 for i in range(100)])

    assert 20 < generations(0.7) < 38
    assert 170 < generations(0) < 340
