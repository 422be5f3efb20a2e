import numpy as np
import pytest

from engine.operators.stage import Generation
from engine.population import Population
from tests.helpers import draw, make, setup_of

OLD = [4, 9, 1, 6]


def survivors(rule, children, elites=1, runs=1):
    """The survivors' scores (runs, 4)."""
    settings = make(algorithm={"population": 4, "elites": elites, "survivors": rule})
    operator, setup = settings.algorithm.survivors, setup_of(settings)
    assert setup.brood == len(children)
    generation = Generation(Population(score=np.tile(OLD, (runs, 1))), (), setup)
    generation.children = Population(score=np.tile(children, (runs, 1)))
    operator.apply(generation, draw(operator, setup, runs), setup)
    assert np.array_equal(
        np.take(OLD + children, generation.survivors), generation.population.score
    )
    return generation.population.score


@pytest.mark.parametrize(
    ("rule", "elites", "children", "expected"),
    [
        ("generational", 0, [0, 2, 3, 5], [0, 2, 3, 5]),
        ("generational", 1, [0, 2, 30], [9, 0, 2, 30]),
        ("generational", 2, [0, 2], [9, 6, 0, 2]),
        ("best", 1, [0, 7, 3, 5], [9, 7, 6, 5]),
        ("steady-state", 1, [0], [9, 6, 4, 0]),
        ({"kind": "steady-state", "children": 2}, 0, [0, 2], [9, 6, 0, 2]),
    ],
)
def test_who_survives(rule, elites, children, expected):
    assert survivors(rule, children, elites).tolist() == [expected]


def test_a_roulette_of_both_keeps_its_elite_and_fills_the_rest_by_fitness():
    kept = survivors("roulette", [0, 2, 3, 15], runs=5000)
    assert set(kept[:, 0]) == {15}
    for score in (0, 1, 9, 15):
        assert np.mean(kept[:, 1:] == score) == pytest.approx(score / 40, abs=0.015)
