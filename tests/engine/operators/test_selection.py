import numpy as np
import pytest

from engine.operators.selection import Roulette
from tests.helpers import draw, make, setup_of

INVALID = -np.inf


def copies(selection, fitness, goal="maximize"):
    """How often each individual is chosen (runs, individuals)."""
    settings = make(
        problem__goal=goal,
        algorithm__selection=selection,
        algorithm__population=len(fitness),
        algorithm__elites=0,
    )
    operator, setup = settings.algorithm.selection, setup_of(settings)
    score = np.tile(setup.problem.score(np.array(fitness, float)), (10_000, 1))
    parents = operator.choose(score, draw(operator, setup, runs=10_000), setup)
    return (parents[..., None] == np.arange(len(fitness))).sum(axis=1)


def wheel(scaling, **more):
    return {"kind": "roulette", "scaling": scaling, **more}


@pytest.mark.parametrize(
    ("selection", "fitness", "weights"),
    [
        ("roulette", [169, 576, 64, 361], [169, 576, 64, 361]),
        ("roulette", [0, 0, 0, 0], [1, 1, 1, 1]),
        ("roulette", [-1, 1, -2, 2], [1, 3, 0, 4]),
        ("roulette", [1e308, 1e308, -1e308, 0], [2, 2, 0, 1]),
        ("roulette", [3, np.nan, np.inf, 1], [3, 0, 0, 1]),
        ("roulette", [0, np.nan, 0, np.nan], [1, 0, 1, 0]),
        ("roulette", [np.nan] * 4, [1, 1, 1, 1]),
        ("stochastic-universal", [169, 576, 64, 361], [169, 576, 64, 361]),
        (wheel("windowed"), [101, 102, 103, 104], [0, 1, 2, 3]),
        # The mean, 11, keeps one slice and the best gets two.
        (wheel("linear"), [10, 10, 10, 14], [2, 2, 2, 6]),
        # Two slices for the best would make the worst negative, so it gets none instead.
        (wheel("linear"), [0, 10, 10, 12], [0, 10, 10, 12]),
        # Mean 5 and deviation 2: 1 + (f - 5) / 4.
        (wheel("sigma"), [2, 4, 4, 4, 5, 5, 7, 9], [1, 3, 3, 3, 4, 4, 6, 8]),
        (wheel("sigma", sigmas=1), [2, 4, 4, 4, 5, 5, 7, 9], [0, 1, 1, 1, 2, 2, 4, 6]),
        # The best of k draws is among the lowest i with chance (i / n)^k.
        ({"kind": "tournament", "size": 2}, [30, 10, 40, 20], [5, 1, 7, 3]),
        ({"kind": "tournament", "size": 3}, [30, np.nan, 40, 20], [19, 1, 37, 7]),
        ({"kind": "rank", "pressure": 2}, [1, 1000, 2, 3], [0, 3, 1, 2]),
        ({"kind": "rank", "pressure": 1.5}, [1, 2, 2, 9], [1, 2, 2, 3]),
        ("truncation", [5, 1, 7, 3], [1, 0, 1, 0]),
        ({"kind": "truncation", "share": 0}, [5, 1, 7, 3], [0, 0, 1, 0]),
        ("random", [5, 1, 700, 3], [1, 1, 1, 1]),
    ],
)
def test_each_individual_gets_its_share(selection, fitness, weights):
    counts = copies(selection, fitness).sum(axis=0)
    assert counts / counts.sum() == pytest.approx(np.divide(weights, sum(weights)), abs=0.01)
    assert not counts[np.equal(weights, 0)].any()


@pytest.mark.parametrize(
    "selection",
    [
        *map(wheel, ["raw", "windowed", "linear", "sigma"]),
        "stochastic-universal",
        "tournament",
        "rank",
    ],
    ids=str,
)
def test_equals_have_equal_chances_and_a_low_cost_wins(selection):
    assert copies(selection, [5, 5, 5, 5]).mean(axis=0) == pytest.approx([1] * 4, abs=0.04)
    first, second, third, _ = copies(selection, [1, 30, 100, 100], "minimize").sum(axis=0)
    assert first > second > third


def test_stochastic_universal_is_never_a_whole_copy_off():
    fitness = np.array([169, 576, 64, 361])
    assert (np.abs(copies("stochastic-universal", fitness) - 4 * fitness / 1170) < 1).all()


def test_one_runs_wheel_does_not_disturb_anothers():
    score = np.array([[1.0, 3.0], [INVALID, INVALID], [-1e308, 1e308]])
    slices = Roulette().slices(score, maximizes=True)
    shares = slices / slices.sum(axis=1, keepdims=True)
    assert shares == pytest.approx(np.array([[0.25, 0.75], [0.5, 0.5], [0, 1]]))
