from itertools import product
from math import cos, e, exp, pi, sin, sqrt

import numpy as np
import pytest

from engine.encodings import bits
from engine.problems.benchmarks import Benchmark
from engine.problems.catalogue import PROBLEMS
from engine.problems.formula import Textbook
from tests.helpers import formula, genes

NUMERIC = [name for name, kind in PROBLEMS.items() if issubclass(kind, Textbook | Benchmark)]
a, b = 0.9, -1.2
HOLES = [-32, -16, 0, 16, 32]


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("sphere", a * a + b * b),
        ("rosenbrock", 100 * (b - a * a) ** 2 + (1 - a) ** 2),
        ("step", -2),
        ("quartic", a**4 + 2 * b**4),
        ("rastrigin", 20 + a * a - 10 * cos(2 * pi * a) + b * b - 10 * cos(2 * pi * b)),
        (
            "ackley",
            -20 * exp(-0.2 * sqrt((a * a + b * b) / 2))
            - exp((cos(2 * pi * a) + cos(2 * pi * b)) / 2)
            + 20
            + e,
        ),
        ("griewank", 1 + (a * a + b * b) / 4000 - cos(a) * cos(b / sqrt(2))),
        ("schwefel", 2 * 418.9829 - a * sin(sqrt(a)) - b * sin(sqrt(-b))),
        ("himmelblau", (a * a + b - 11) ** 2 + (a + b * b - 7) ** 2),
    ],
)
def test_benchmarks_follow_their_definitions(kind, expected):
    sized = {"dimensions": 2} if PROBLEMS[kind].parameters() else {}
    assert PROBLEMS[kind](**sized).evaluate(np.array([[a, b]])) == pytest.approx([expected])


def test_foxholes_deepen_along_the_first_variable_first():
    holes = np.array([[x, y] for y in HOLES for x in HOLES], float)
    expected = [1 / (0.002 + 1 / j) for j in range(1, 26)]
    assert PROBLEMS["foxholes"]().evaluate(holes) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    ("kind", "published"),
    [
        ("sine-peaks", 52.8990461587),
        ("x2-sin-x", -63.6349819516),
        ("michalewicz-1", 2.850274),
        ("michalewicz-2", 38.850294),
        ("foxholes", 0.998004),
        ("step", -30),
    ],
)
def test_published_optima(kind, published):
    assert PROBLEMS[kind]().optimum().fitness == pytest.approx(published, abs=1e-6)


@pytest.mark.parametrize("kind", NUMERIC)
def test_the_optimum_is_where_it_is_said_to_be_and_nothing_beats_it(kind):
    problem = PROBLEMS[kind]()
    optimum = problem.optimum()
    assert problem.evaluate(optimum.places) == pytest.approx(optimum.fitness, abs=1e-9)
    low, high = np.array(list(problem.ranges().values())).T
    random = np.random.default_rng(0)
    anywhere = random.uniform(low, high, (50_000, len(low)))
    nearby = (
        optimum.places[0]
        + random.normal(size=anywhere.shape) * np.logspace(-8, -1, 50_000)[:, None]
    )
    rivals = problem.score(problem.evaluate(np.vstack((anywhere, nearby.clip(low, high)))))
    assert rivals.max() <= problem.score(np.array(optimum.fitness)) + 1e-9


def test_a_grid_search_finds_a_typed_formulas_optimum():
    optimum = formula("x^2 sin x", -10, 10, problem__goal="minimize").problem.optimum()
    assert optimum.fitness == pytest.approx(-63.6349819516, abs=1e-7)
    assert optimum.places.item() == pytest.approx(-8.0961636, abs=2e-5)


@pytest.mark.parametrize(
    ("kind", "expected"), [("traps", [12, 9, 4 + 0 + 2]), ("royal-road", [12, 0, 4])]
)
def test_blocks(kind, expected):
    strings = genes("1" * 12, "0" * 12, "111101110100")
    assert PROBLEMS[kind](blocks=3, block_size=4).evaluate(strings).tolist() == [expected]


@pytest.mark.parametrize("kind", ["traps", "royal-road"])
@pytest.mark.parametrize(("blocks", "size"), [(3, 4), (4, 2), (1, 5)])
def test_the_envelope_is_that_of_all_strings(kind, blocks, size):
    problem = PROBLEMS[kind](blocks=blocks, block_size=size)
    digits = np.array(list(product([0, 1], repeat=problem.bits)))
    fitness, ones = problem.evaluate(bits.pack(digits)), digits.sum(axis=1)
    lowest, highest = problem.envelope()
    for count in range(problem.bits + 1):
        among = fitness[ones == count]
        assert (lowest[count], highest[count]) == (among.min(), among.max())
