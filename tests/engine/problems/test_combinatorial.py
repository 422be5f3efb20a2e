import csv
from itertools import combinations, pairwise, permutations, product
from pathlib import Path

import numpy as np
import pytest

from engine.errors import InputError, SettingError
from engine.files.logs import write_individuals
from engine.files.saved_run import open_run, save_run
from engine.files.sources import open_source
from engine.progress import StoppedError, minding
from engine.run import Run
from engine.settings import resolve
from engine.timeline import Timeline
from tests.helpers import assert_same_log, finished

DATA = Path(__file__).parents[4] / "shared" / "data"


def result(**problem):
    return finished(resolve({"problem": problem})).snapshot().result()


def test_a_small_tour_is_the_shortest_of_all():
    cities = np.random.default_rng(0).random((8, 2)).tolist()

    def length(order):
        legs = pairwise([*order, order[0]])
        return sum(np.hypot(*np.subtract(cities[a], cities[b])) for a, b in legs)

    found = result(kind="tsp", cities=cities, numbers=list(range(10, 18)))
    shortest = min(length((0, *rest)) for rest in permutations(range(1, 8)))
    assert found["best_fitness"] == pytest.approx(shortest)
    assert length([number - 10 for number in found["best_solution"]]) == pytest.approx(shortest)
    assert found["metrics"]["moves"] > 0


def test_a_small_knapsack_is_the_best_of_all_and_an_overweight_one_ranks_under_it():
    values, weights = np.random.default_rng(1).integers(1, 50, (2, 10))
    packs = np.array(list(product((0, 1), repeat=10)))
    best = (packs @ values)[packs @ weights <= 99].max()
    given = {"kind": "knapsack", "values": values.tolist(), "weights": weights.tolist()}
    found = result(**given, capacity=99)
    assert found["best_fitness"] == np.array(list(found["best_solution"]), int) @ values == best
    problem = resolve({"problem": given | {"capacity": 99}}).problem
    assert problem.optimum().fitness == best
    assert problem.evaluate(np.array([2**64 - 2**54], np.uint64)) == 99 - weights.sum()


def test_queens_count_their_attacks_and_find_peace():
    problem = resolve({"problem": {"kind": "queens"}}).problem
    for rows in np.random.default_rng(0).random((20, 8)).argsort():
        attacks = sum(abs(rows[a] - rows[b]) == b - a for a, b in combinations(range(8), 2))
        assert problem.evaluate(rows) == attacks
    assert result(kind="queens", size=20)["best_fitness"] == 0


def test_a_phrase_is_matched_and_stays_text_in_a_spreadsheet(tmp_path):
    head = finished(resolve({"problem": {"kind": "phrase", "text": "=Été 1"}})).snapshot()
    assert (head.result()["best_solution"], head.stop_reason) == ("=Été 1", "target")
    write_individuals(head, tmp_path / "all.csv")
    with (tmp_path / "all.csv").open(encoding="utf-8-sig") as file:
        assert "[=Été 1]" in {row["genes"] for row in csv.DictReader(file)}


def test_a_file_is_found_beside_the_settings_and_then_no_longer_needed(tmp_path):
    (tmp_path / "towns.csv").write_text("Town;X;Y\nA;0;0\nB;3,5;0\nC;3,5;4\nD;0;4\n")
    (tmp_path / "s.toml").write_text('[problem]\nkind = "tsp"\nfile = "towns.csv"')
    head = finished(open_source(str(tmp_path / "s.toml"))).snapshot()
    assert head.result()["best_fitness"] == 15
    save_run(Timeline.of(head), tmp_path / "a.evo")
    (tmp_path / "towns.csv").unlink()
    assert_same_log(finished(open_run(tmp_path / "a.evo").head.settings).log(), head.log)
    with pytest.raises(InputError, match=r"problem\.file: cannot be used.*towns\.csv"):
        open_source(str(tmp_path / "s.toml"))


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"problem": "tsp", "encoding": "real"}, "must be permutation for tsp"),
        ({"problem": "tsp", "algorithm": {"method": "es"}}, "needs the real encoding"),
        ({"problem": "tsp", "algorithm": {"crossover": "sbx"}}, "choose from order, pmx"),
        ({"problem": "sphere", "algorithm": {"improvement": "two-opt"}}, "needs a tour"),
        ({"problem": "sphere", "algorithm": {"population": 1, "elites": 0}}, "at least 2"),
        ({"problem": {"kind": "tsp", "cities": [[0, 0], [1, 1]]}}, "3 to 5,000 cities"),
        ({"problem": {"kind": "tsp", "distances": [[1], [2]]}}, "in row 2"),
        ({"problem": {"kind": "knapsack", "values": [1, 2], "weights": [1]}}, "each of 2 items"),
        ({"problem": {"kind": "phrase", "text": ""}}, "one line"),
        ({"problem": "queens", "by_hand": {"population": ["1 1 2 3 4 5 6 7"] * 2}}, "repeated"),
        (
            {"problem": "sphere", "changes": [{"algorithm": {"mutation": "self-adaptive"}}]},
            "during a run",
        ),
    ],
)
def test_what_does_not_go_together_is_refused(given, words):
    with pytest.raises(SettingError, match=words):
        resolve(given)


@pytest.mark.skipif(not DATA.exists(), reason="the published instances are not here")
@pytest.mark.parametrize(
    ("kind", "file", "optimum", "margin"),
    [
        ("tsp", "tsp/gr17.tsp", 2085, 0.01),
        ("tsp", "tsp/kroA100.tsp", 21282, 0.01),
        ("tsp", "tsp/a280.tsp", 2579, 0.01),
        ("knapsack", "knapsack/knapPI_3_100_1000_1.txt", 2397, 0.005),
        ("knapsack", "knapsack/knapPI_1_1000_1000_1.txt", 54503, 0.005),
    ],
)
def test_published_instances_by_default(kind, file, optimum, margin):
    found = result(kind=kind, file=str(DATA / file))["best_fitness"]
    assert found == pytest.approx(optimum, rel=margin)


def test_decimal_weights_that_just_fit_do():
    found = result(kind="knapsack", values=[10, 10, 1], weights=[0.1, 0.2, 0.25], capacity=0.3)
    assert found["best_fitness"] == 20


def test_a_generation_that_is_stopped_in_the_middle_leaves_no_trace():
    settings = resolve({"problem": "tsp", "stop": {"generations": 3}})
    run = Run(settings)
    with minding(lambda: True), pytest.raises(StoppedError):
        run.advance()
    run.finish()
    assert_same_log(run.log(), finished(settings).log())


@pytest.mark.parametrize(("crossover", "child"), [("pmx", "932456718"), ("order", "382456719")])
def test_eiben_and_smiths_example_can_be_given_by_hand(crossover, child):
    mutation = {"kind": "swap", "probability": 0}
    slots = {"selection": {"kind": "rank", "pressure": 1}, "crossover": crossover, "elites": 0}
    by_hand = {
        "population": ["123456789", "9 3 7 8 2 6 5 1 4"],
        "draws": [0.1, 0.9],
        "cuts": [[3, 7]],
    }
    given = {"problem": {"kind": "queens", "size": 9}, "algorithm": slots | {"mutation": mutation}}
    head = finished(resolve(given | {"by_hand": by_hand, "stop": {"generations": 1}})).snapshot()
    assert head.setup.genome.text(head.genes[0]) == " ".join(child)
