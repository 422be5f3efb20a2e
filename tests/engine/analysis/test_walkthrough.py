import re

import numpy as np
import pytest

from engine.analysis.narration import narrate
from engine.analysis.walkthrough import Phase, Step, Walkthrough
from engine.run import Run
from tests.helpers import SLOTS, draw, every_operator, example, finished, formula, make, setup_of


def steps(walk):
    step = Step(Phase.EVALUATE)
    while step:
        yield step
        step = walk.following(step)


@every_operator
@pytest.mark.parametrize("expression", ["x sin x", "sqrt(x-5)", "sqrt(-1-x)", "7 + 0x"])
def test_each_step_has_its_sentence_forwards_and_backwards(operator, expression):
    head = finished(formula(expression, 0, 9, algorithm__population=6, **operator)).snapshot()
    for number in (0, 3, head.number):
        walk = Walkthrough.of(head.at(number), head.after(number))
        forwards = list(steps(walk))
        assert [walk.preceding(step) for step in forwards] == [None, *forwards[:-1]]
        for step in forwards:
            assert re.fullmatch(r"[A-Z].*\.", narrate(walk, step))
            assert not re.search(r"\b(nan|inf)\b", narrate(walk, step))


@every_operator
def test_the_next_generation_is_shown_as_it_will_be(operator):
    run = Run(make(algorithm__population=9, **operator))
    foreseen = run.snapshot().after(0)
    run.advance(1)
    assert np.array_equal(foreseen.population.genes[0], run.snapshot().genes)


def test_the_sentences_have_the_runs_numbers():
    founders = Run(example("maxone-by-hand")).snapshot()
    walk = Walkthrough.of(founders, founders.after(0))
    said = "\n".join(narrate(walk, step) for step in steps(walk))
    for words in (
        "individual 5, with 8: it has 23.5% of the chances",
        "is 0.46. That is in the slice of individual 3, from 0.353 to 0.559",
        "parents 1 and 2 are cut after locus 2",
        "parents 3 and 4 are not crossed",
        "child 2 is flipped at loci 5 and 10",
        "Flipped: 6 of 60 bits, against 6 expected. The total fitness goes from 39 to 37.",
    ):
        assert words in said


@pytest.mark.parametrize("kind", [kind for kind in SLOTS["selection"] if kind != "similar"])
def test_shares_are_how_often_each_is_really_chosen(kind):
    settings = make(algorithm__population=6, algorithm__elites=0, algorithm__selection=kind)
    selection, setup = settings.algorithm.selection, setup_of(settings)
    score = np.array([3, 9, 3, -np.inf, 1, 5])
    chosen = selection.choose(np.tile(score, (5000, 1)), draw(selection, setup, 5000), setup)
    frequencies = np.bincount(chosen.ravel(), minlength=6) / chosen.size
    assert selection.shares(score, setup) == pytest.approx(frequencies, abs=0.012)
