import pytest

from engine.errors import SettingError
from engine.files.examples import examples
from engine.files.sources import read_source
from engine.problems.catalogue import PROBLEMS
from engine.settings import resolve
from engine.settings.differences import change_notes, contrast
from engine.settings.editing import edited
from tests.helpers import finished, make, onemax


@pytest.mark.parametrize(
    ("values", "key", "words"),
    [
        ({"algorithm__populaton": 5}, "algorithm.populaton", 'did you mean "population"'),
        ({"population": 5}, "population", 'did you mean "algorithm.population"'),
        ({"problem": {}}, "problem", "is missing"),
        ({"problem": {"kind": "formula"}}, "problem.expression", "is missing"),
        ({"algoritm": {}}, "algoritm", 'did you mean "algorithm"'),
        ({"algorithm__population": 1}, "algorithm.population", "at least 2"),
        ({"algorithm__population": 100_001}, "algorithm.population", "100,000"),
        ({"algorithm__population": 2.5}, "algorithm.population", "whole number"),
        ({"algorithm__population": "many"}, "algorithm.population", "whole number"),
        ({"algorithm__elites": True}, "algorithm.elites", "whole number"),
        ({"algorithm__elites": 100}, "algorithm.elites", "under the population"),
        ({"algorithm__selection": "rulette"}, "algorithm.selection.kind", '"roulette"'),
        ({"algorithm__selection__size": 3}, "algorithm.selection.size", "not a setting"),
        ({"algorithm__mutation__rate": 1.5}, "algorithm.mutation.rate", "from 0 to 1"),
        ({"algorithm__mutation__rate": float("nan")}, "algorithm.mutation.rate", "from 0 to 1"),
        ({"algorithm__method": "magic"}, "algorithm.method", "choose from ga"),
        ({"algorithm": 5}, "algorithm", "table"),
        (
            {"algorithm__survivors": {"kind": "steady-state", "children": 100}},
            "algorithm.survivors.children",
            "at most 99",
        ),
        ({"problem__expression": "x +"}, "problem.expression", "at character 4"),
        ({"problem__expression": "x + y"}, "problem.variables", "no range for y"),
        ({"problem__variables": {"x": [10, 0]}}, "problem.variables.x", "lower first"),
        ({"problem__variables": {"x": [0]}}, "problem.variables", "two numbers"),
        ({"problem__variables": {"x": [0, 1e308]}}, "problem.variables.x", "1e+300"),
        ({"problem__variables__=cmd": [0, 1]}, "problem.variables.=cmd", "not a name"),
        ({"problem": {"expression": "5"}}, "problem.expression", "no variable"),
        ({"problem": {"kind": "onemax"}, "encoding.bits": 9}, "encoding.bits", "does not apply"),
        ({"problem": {"kind": "sphere", "dimensions": 10_001}}, "encoding.bits", "100,000"),
        ({"problem": {"kind": "traps", "blocks": 30_000}}, "problem.blocks", "100,000"),
        (
            {"problem": {"kind": "sphere", "dimensions": 5000}, "algorithm__population": 5000},
            "algorithm.population",
            "200,000,000",
        ),
        ({"encoding__bits": 65}, "encoding.bits", "from 1 to 64"),
        ({"encoding__bits": {"y": 5}}, "encoding.bits", "variables: x"),
        ({"stop__generations": 10**7 + 1}, "stop.generations", "10,000,000"),
        ({"seed": -1}, "seed", "from 0"),
        ({"format": 2}, "format", "newer"),
        ({"changes": [{"generation": 5}, {"generation": 5}]}, "changes.generation", "rise"),
        (
            {"changes": [{"generation": 5, "algorithm": {"population": 7}}]},
            "changes.algorithm.population",
            "cannot change",
        ),
    ],
)
def test_a_bad_value_is_named_with_its_cure(values, key, words):
    with pytest.raises(SettingError) as caught:
        make(**values)
    assert caught.value.key == key
    assert words in caught.value.reason


def test_choices_may_be_spelt_loosely():
    loose = make(problem__goal="Minimise", algorithm__selection="Stochastic_Universal")
    assert loose == make(problem__goal="minimize", algorithm__selection="stochastic-universal")


def test_the_plain_ga():
    algorithm = onemax(10).algorithm
    assert (algorithm.selection.kind, algorithm.selection.size) == ("tournament", 3)
    assert (algorithm.crossover.kind, algorithm.elites) == ("one-point", 1)
    assert onemax(10).spelled_out()["algorithm"]["mutation"] == {"kind": "bit-flip", "rate": 0.1}


def test_a_kind_resets_its_slot_whatever_the_order():
    assert make(algorithm__crossover__kind="one-point").algorithm.crossover.probability == 0.9
    mutation = make(
        algorithm__mutation__bits=2, algorithm__mutation__kind="k-bits"
    ).algorithm.mutation
    assert mutation.bits == 2


def test_a_budget_drops_the_default_stops_and_a_target_does_not():
    problem = {"problem": {"kind": "onemax"}}
    assert resolve(problem).stop.as_dict() == {"generations": 500, "target": 100, "uniform": False}
    assert make(problem, stop__evaluations=50).stop.as_dict() == {
        "evaluations": 50,
        "uniform": False,
    }
    assert make(problem, stop__target=60).stop.generations == 500


def test_changes_build_on_each_other():
    changes = [
        {"generation": 3, "algorithm": {"mutation": {"rate": 0.5}}},
        {"generation": 6, "algorithm": {"selection": {"kind": "tournament", "size": 5}}},
    ]
    settings = make(changes=changes)
    assert settings.algorithm_after(2).mutation.rate == 0.01
    assert settings.algorithm_after(6).mutation.rate == 0.5
    assert change_notes(settings)[6] == "selection roulette → tournament, size 3 → 5"


@pytest.mark.parametrize(
    "kind",
    [
        kind
        for kind in PROBLEMS
        if kind not in ("quartic", "tsp", "tdr") and not PROBLEMS[kind].has_own_method
    ],
)
def test_a_problem_alone_is_a_good_run(kind):
    settings = resolve({"problem": PROBLEMS[kind]().as_dict()})
    # The sample Python code is the sine peaks.
    known = settings.problem.optimum()
    run, optimum = finished(settings, range(5)), known.fitness if known else 52.899
    gaps = sorted(abs(run.log(i)["best_so_far"][-1] - optimum) for i in range(5))
    assert gaps[2] <= 0.02 * max(1, abs(optimum))


def test_runs_with_different_encodings_are_told_apart():
    bits, reals = (resolve({"problem": "sphere", "encoding": kind}) for kind in ("binary", "real"))
    assert contrast(bits, reals).startswith("encoding real, not binary")


@pytest.mark.parametrize("name", examples())
def test_examples_run_and_survive_being_spelled_out(name):
    settings = resolve(read_source(name))
    again = resolve(settings.spelled_out())
    assert finished(settings).log().tobytes() == finished(again).log().tobytes()


def test_the_opening_example_starts_on_a_wrong_peak_and_finds_the_right_one():
    log = finished(resolve(read_source("sine-peaks"))).log()
    assert log["best"][10] < 49
    assert log["best"][-1] == pytest.approx(52.8982183293)


def test_editing_a_formula_keeps_the_ranges_that_still_apply():
    settings = edited(make(encoding__bits={"x": 7}), {"problem.expression": "x + t"})
    assert settings.problem.ranges() == {"x": (0, 10), "t": (-10, 10)}
    assert settings.encoding.bits == {"x": 7, "t": 7}
    assert edited(settings, {"problem.expression": "t"}).problem.ranges() == {"t": (-10, 10)}


def test_editing_the_problem_drops_the_old_target_and_keeps_the_algorithm():
    settings = edited(
        onemax(10, stop__target=10, algorithm__population=8), {"problem.kind": "x2-sin-x"}
    )
    assert (settings.stop.target, settings.algorithm.population) == (None, 8)
    own = edited(settings, {"problem.kind": "formula"}).problem
    assert (own.expression, own.goal) == ("x² sin x", "minimize")


def test_a_change_builds_on_a_slot_that_was_given_by_its_kind_alone():
    change = {"generation": 3, "algorithm": {"crossover": {"probability": 0.5}}}
    settings = make(algorithm__crossover="uniform", changes=[change])
    assert change_notes(settings) == {3: "crossover probability 0.9 → 0.5"}


def test_many_variables_fit_if_they_have_few_bits():
    assert make(problem={"kind": "sphere", "dimensions": 6000}, encoding__bits=8).encoding.bits == 8


def test_a_target_at_the_optimum_moves_with_the_length():
    assert edited(onemax(10, stop__target=10), {"problem.length": 30}).stop.target == 30
    assert edited(onemax(10, stop__target=8), {"problem.length": 30}).stop.target == 8


def test_editing_the_crossover_keeps_its_probability():
    assert (
        edited(make(), {"algorithm.crossover.kind": "uniform"}).algorithm.crossover.probability
        == 0.6
    )
