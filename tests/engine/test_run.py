"""What must hold for every operator, and the faults that users of other GA tools have met."""

import statistics
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.encodings import bits
from engine.run import Run
from engine.settings import Stop
from engine.settings.differences import change_notes
from tests.helpers import (
    SLOTS,
    alone,
    assert_same_log,
    every_operator,
    finished,
    formula,
    make,
    onemax,
)


def populations(run):
    return [generation.population for generation in run.snapshot().generations()]


@every_operator
@pytest.mark.parametrize("size", [6, 30, 50])
def test_a_run_alone_equals_the_same_run_in_a_batch(operator, size):
    settings = make(
        problem={"expression": "ln(x) sin(5y) + e^x", "variables": {"x": [-1, 2], "y": [0, 3]}},
        encoding__bits=37,
        algorithm__population=size,
        stop={"generations": 25, "stall": 6},
        **operator,
    )
    seeds = [5, 1, 99, 2**40]
    batch = finished(settings, seeds)
    for index, seed in enumerate(seeds):
        run = alone(settings, seed)
        assert_same_log(run.log(), batch.log(index))
        assert run.stop_reason() == batch.reasons[index]
        assert np.array_equal(run.champion(), batch.champions[index])


@every_operator
def test_stepping_equals_running_flat_out(operator):
    settings = make(algorithm__population=7, stop__generations=30, **operator)
    stepped = Run(settings)
    while not stepped.finished:
        stepped.advance(1)
    assert_same_log(stepped.log(), finished(settings).log())


@every_operator
@pytest.mark.parametrize("size", [2, 3, 7, 25])
@pytest.mark.parametrize("length", [1, 2, 65])
def test_every_generation_has_exactly_its_size(operator, size, length):
    run = finished(onemax(length, algorithm__population=size, stop__generations=4, **operator))
    for population in populations(run):
        assert population.score.shape == (1, size)
        # Counting whole words would show any stray bit past the end.
        assert np.array_equal(population.score, bits.unpack(population.genes, length).sum(-1))


@every_operator
def test_with_an_elite_the_best_never_worsens(operator):
    rough = {"algorithm__crossover__probability": 1, "algorithm__mutation__rate": 0.5}
    rough = {key: value for key, value in rough.items() if not key.startswith(*operator)}
    best = finished(make(algorithm__population=8, **rough | operator)).log()["best"]
    assert (np.diff(best) >= 0).all() != ("best-children" in operator.values())  # it has none


@every_operator
@pytest.mark.parametrize(
    "expression", ["sqrt(x)", "1/x", "sqrt(-1-x^2)", "5", "e^(709x)", "9^9^9 x"]
)
@pytest.mark.parametrize("goal", ["maximize", "minimize"])
def test_awkward_fitness_gives_a_clean_log(operator, expression, goal):
    settings = formula(
        expression,
        -1,
        2,
        problem__goal=goal,
        encoding__bits=2,
        algorithm__population=9,
        stop__generations=8,
        **operator,
    )
    run = finished(settings)
    assert_same_log(run.log(), finished(settings).log())
    for row, population in zip(run.log(), populations(run), strict=True):
        valid = [f for f in settings.problem.fitness(population.score[0]).tolist() if f == f]
        if valid:
            assert row["mean"] == pytest.approx(statistics.mean(valid))
            assert row["std"] == pytest.approx(statistics.pstdev(valid))
            assert {row["best"], row["worst"]} == {min(valid), max(valid)}
        else:
            assert np.isnan(row[["best", "mean", "worst", "std"]].tolist()).all()


def test_invalid_individuals_are_counted():
    snapshot = finished(formula("sqrt(x)", -1, 1, stop__generations=5)).snapshot()
    decode = snapshot.setup.genome.decode
    negative = sum((decode(each.children.genes) < 0).sum() for each in snapshot.generations())
    assert snapshot.result()["invalid"] == negative > 0


def test_a_run_with_nothing_valid_has_no_result():
    result = finished(formula("sqrt(x)", -2, -1, stop__generations=3)).snapshot().result()
    assert result["best_fitness"] is result["best_solution"] is None
    assert result["invalid"] == result["evaluations"] == 397


@pytest.mark.parametrize("survivors", SLOTS["survivors"])
@pytest.mark.parametrize("goal", ["maximize", "minimize"])
def test_the_result_is_the_best_ever_seen_and_evaluates_the_same_again(survivors, goal):
    snapshot = finished(
        make(
            problem__goal=goal,
            encoding__bits=30,
            algorithm__population=4,
            algorithm__elites=0,
            algorithm__mutation__rate=0.5,
            algorithm__survivors=survivors,
        )
    ).snapshot()
    result = snapshot.result()
    best_score = max(each.children.score.max() for each in snapshot.generations())
    assert result["best_fitness"] == (best_score if goal == "maximize" else -best_score)
    x = result["best_solution"]["x"]
    assert result["best_fitness"] == pytest.approx(10 * np.sin(5 * x) + 7 * abs(x - 5) + 10)


@pytest.mark.parametrize(
    ("values", "each"),
    [
        ({"algorithm__elites": 0}, 10),
        ({"algorithm__elites": 3}, 7),
        ({"algorithm__survivors": "best"}, 10),
        ({"algorithm__survivors": {"kind": "steady-state", "children": 3}}, 3),
    ],
)
def test_each_child_is_one_evaluation_and_an_elite_is_none(values, each):
    log = finished(make(algorithm__population=10, stop__generations=5, **values)).log()
    assert log["evaluations"].tolist() == [10 + each * number for number in range(6)]


def test_diversity_is_the_mean_share_of_differing_bits():
    run = finished(onemax(70, algorithm__population=9, stop__generations=5))
    for row, population in zip(run.log(), populations(run), strict=True):
        pairs = combinations(bits.unpack(population.genes[0], 70), 2)
        assert row["diversity"] == pytest.approx(np.mean([np.mean(a != b) for a, b in pairs]))


def test_stopping_at_a_target_keeps_the_winner():
    snapshot = finished(onemax(30, stop={"target": 30})).snapshot()
    assert snapshot.stop_reason == "target"
    assert snapshot.log["best"][-1] == snapshot.fitness.max() == 30 > snapshot.log["best"][-2]
    assert snapshot.result()["best_solution"] == "1" * 30


def test_a_target_is_reached_from_above_when_minimizing():
    log = finished(make(problem__goal="minimize", encoding__bits=20, stop__target=1.95)).log()
    assert log["best_so_far"][-1] <= 1.95 < log["best_so_far"][:-1].min(initial=np.inf)


def test_stopping_on_evaluations():
    run = finished(make(stop={"evaluations": 1000}))
    assert run.stop_reason() == "evaluations"
    assert run.log()["evaluations"][-2:].tolist() == [991, 1090]


def test_stopping_on_a_stall():
    run = finished(make(stop={"stall": 7}))
    records = run.log()["best_so_far"]
    assert run.stop_reason() == "stall"
    assert records[-9] < records[-8] == records[-1]


def test_stopping_when_all_are_alike():
    run = finished(make(algorithm__population=8, algorithm__mutation__rate=0, stop__uniform=True))
    kinds = [len(np.unique(population.genes)) for population in populations(run)]
    assert run.stop_reason() == "uniform"
    assert kinds[-1] == 1 < min(kinds[:-1])


def test_stopping_on_time():
    run = finished(make(stop={"seconds": 0.05}))
    assert run.stop_reason() == "seconds"
    assert run.seconds >= 0.05


def test_no_generations_leaves_the_founders():
    assert len(finished(make(stop__generations=0)).log()) == 1


def test_a_finished_run_goes_on_as_if_it_had_never_stopped():
    run = finished(make(stop={"stall": 3}))
    run.stop_at(Stop(generations=100))
    run.finish()
    assert_same_log(run.log(), finished(make()).log())


def test_a_rule_that_was_set_late_does_not_cut_the_repeat_short():
    run = finished(make(stop__generations=60))
    run.stop_at(Stop(stall=3))
    assert_same_log(finished(run.snapshot().recipe).log(), run.log())


def test_a_snapshot_does_not_change_as_the_run_goes_on():
    run = Run(make(), budget=20_000)
    snapshot = run.snapshot()
    before = snapshot.genes.copy(), snapshot.log.copy(), snapshot.result()
    run.finish()
    assert np.array_equal(snapshot.genes, before[0])
    assert np.array_equal(populations(run)[0].genes[0], before[0])
    assert_same_log(snapshot.log, before[1])
    assert snapshot.result() == before[2]


def test_changes_are_recorded_and_repeat():
    run = Run(make(stop__generations=30))
    for generation, values in (
        (10, {"algorithm__mutation__rate": 0.2}),
        (20, {"algorithm__selection": "rank", "algorithm__survivors": "best"}),
    ):
        while run.number < generation:
            run.advance(generation - run.number)
        run.change(make(**values).algorithm)
    run.finish()
    unchanged = finished(make(stop__generations=30)).log()
    assert_same_log(run.log()[:11], unchanged[:11])
    assert run.log()["mean"][11] != unchanged["mean"][11]
    assert_same_log(run.log(), finished(run.settings).log())
    assert change_notes(run.settings)[10] == "mutation rate 0.01 → 0.2"


def test_a_change_that_is_taken_back_leaves_no_trace():
    run = Run(make())
    run.advance(1)
    run.change(make(algorithm__elites=5).algorithm)
    run.change(make().algorithm)
    assert run.settings == make()


@given(st.integers(2_000, 100_000), st.integers(0, 100))
def test_a_thinned_history_gives_back_any_generation(budget, number):
    settings = make(
        algorithm__population=20, changes=[{"generation": 33, "algorithm": {"elites": 4}}]
    )
    whole, thinned = finished(settings), finished(settings, budget=budget)
    assert thinned.history.bytes <= budget
    again = next(thinned.snapshot().generations(number)).population
    assert np.array_equal(again.genes, whole.history.checkpoint(number).population.genes)


def test_a_long_run_stays_within_its_budget_and_keeps_its_whole_log():
    run = finished(onemax(100, algorithm__population=500, stop__generations=10_000), budget=10**7)
    assert run.history.bytes <= 10**7
    assert run.log()["generation"].tolist() == list(range(10_001))


NOISY = {"problem": {"kind": "quartic", "dimensions": 2}, "stop": {"generations": 60}}


def test_noise_comes_from_the_seed_and_leaves_the_other_draws_alone():
    noisy, quiet = finished(make(NOISY)), finished(make(NOISY, problem__noise=0))
    assert_same_log(noisy.log(), finished(make(NOISY), [7, 1]).log(1))
    founders = populations(noisy)[0], populations(quiet)[0]
    assert np.array_equal(founders[0].genes, founders[1].genes)
    assert np.std(founders[0].score - founders[1].score) == pytest.approx(1, abs=0.2)


def test_reevaluation_is_counted_and_ends_an_elites_luck():
    kept = finished(make(NOISY, algorithm__elites=2)).log()
    again = finished(make(NOISY, algorithm__elites=2, algorithm__reevaluate=True)).log()
    assert set(np.diff(kept["evaluations"])) == {98}
    assert set(np.diff(again["evaluations"])) == {100}
    assert (np.diff(kept["best"]) <= 0).all()
    assert (np.diff(again["best"]) > 0).any()
