import re

import pytest

from engine.analysis.diagnoses import diagnose
from engine.encodings import bits
from engine.files.examples import examples
from engine.problems.catalogue import PROBLEMS
from tests.helpers import example, finished, formula, make, onemax


def findings(settings):
    return " ".join(each.finding for each in diagnose(finished(settings).snapshot()))


def start(*strings):
    return {"algorithm__population": len(strings), "by_hand__population": list(strings)}


def test_too_few_bits():
    said = findings(example("x2-sin-x"))
    assert "8 bits cannot reach this optimum; the best on the grid is -63.6189." in said
    assert "reached the best point on its grid" in said
    assert "cannot reach" not in findings(example("x2-sin-x", encoding__bits=16))


def test_a_lost_bit_is_dated():
    settings = onemax(12, algorithm__population=6, algorithm__mutation__rate=0)
    snapshot = finished(settings).snapshot()
    losses = re.findall(r"ocus (\d+) lost its 1 in generation (\d+)", findings(settings))
    assert losses
    for locus, number in ((int(a), int(b)) for a, b in losses):
        ones = [
            bits.ones_per_locus(snapshot.at(n).genes, 12)[locus - 1] for n in (number - 1, number)
        ]
        assert ones[0] > 0 == ones[1]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (make(algorithm__mutation__rate=1e-4, **start(*["1110111101"] * 4)), "on a local peak"),
        (example("traps", algorithm__population=10), "on a local peak"),
        (example("royal-road", stop={"generations": 60}, algorithm__mutation__rate=0), "plateau"),
        (make(algorithm__mutation__rate=0.5), "Mutation this high is random search."),
        (onemax(200, algorithm__mutation__rate=0.15), "little better than random search"),
        (formula("1000 + sin x", 0, 3, encoding__bits=40, stop__generations=0), "next to blind"),
        (make(algorithm__elites=0, algorithm__mutation__rate=0.3), "has been lost"),
        (formula("sqrt x", -9, -1), "100.0% of the evaluations"),
        (
            formula(
                "-|x-16|",
                0,
                31,
                encoding__bits=5,
                algorithm__mutation__rate=0,
                **start(*["01111"] * 2),
            ),
            "Hamming cliff",
        ),
    ],
)
def test_each_diagnosis(settings, words):
    assert words in findings(settings)


def test_a_wide_range_of_values_does_not_make_a_poor_one_the_optimum():
    settings = formula("exp(x)", 0, 40, problem__goal="minimize", stop__generations=0)
    assert "reached" not in findings(settings)


def test_a_bit_is_not_missed_if_the_optimum_can_do_without_it():
    # Anything under -5 is best, so the last loci are free.
    said = findings(
        make(
            problem={"kind": "step", "dimensions": 1},
            stop__generations=0,
            algorithm__mutation__rate=1e-20,
            **start(*["1000000001"] * 2),
        )
    )
    assert "Locus 1 has never had a 0." in said


def test_a_healthy_run_is_accused_of_nothing():
    assert findings(example("onemax")) == "The run has reached the optimum."


@pytest.mark.parametrize("kind", ["rosenbrock", "sphere"])
@pytest.mark.parametrize("seed", range(5))
def test_a_single_valley_has_no_local_minimum(kind, seed):
    settings = make(problem={"kind": kind}, algorithm__population=6, seed=seed)
    assert "local" not in findings(settings)


@pytest.mark.parametrize(
    "settings",
    [example(name, stop={"generations": 30}) for name in examples()]
    + [make({"problem": {"kind": kind}}, stop={"generations": 30}) for kind in list(PROBLEMS)[1:]]
    + [formula("x", 2, 2), formula("1/x", -1, 1), make(problem={"expression": "x y z"})],
)
def test_any_problem_gets_whole_sentences(settings):
    for diagnosis in diagnose(finished(settings).snapshot()):
        assert all(re.fullmatch(r"[A-Z\d].*\.", text) for text in diagnosis)
        assert "invalid" not in diagnosis.explanation
