"""One contract for every method and operator, on every encoding that it accepts."""

from dataclasses import replace

import numpy as np
import pytest

from engine.analysis.diagnoses import diagnose
from engine.analysis.lineage import ancestry, takeover
from engine.analysis.narration import narrate
from engine.analysis.verification import Verdict, verify
from engine.analysis.walkthrough import Phase, Step, Walkthrough
from engine.files.saved_run import open_run, save_run
from engine.run import Run
from engine.settings import Stop, resolve
from engine.timeline import Timeline
from tests.helpers import CASES, alone, assert_same_log, case, finished

every_case = pytest.mark.parametrize(("problem", "algorithm"), CASES, ids=str)


@every_case
@pytest.mark.parametrize("size", [2, 7, 24])
def test_size_bounds_and_reported_fitness(problem, algorithm, size):
    settings = case(problem, algorithm, size, generations=5)
    snapshot = finished(settings).snapshot()
    genome, evaluate = snapshot.setup.genome, settings.problem.evaluate
    for generation in snapshot.generations():
        genes, score = generation.population.genes, generation.population.score
        assert score.shape == (1, size)
        if genome.encoding == "permutation":
            assert all(sorted(row) == list(range(genome.length)) for row in genes[0].tolist())
        elif genome.names:
            low, high = np.array(list(settings.problem.ranges().values())).T
            assert ((genome.decode(genes) >= low) & (genome.decode(genes) <= high)).all()
        assert genome.encoding != "integer" or not (genes % 1).any()
        with np.errstate(all="ignore"):
            assert np.array_equal(score, settings.problem.score(evaluate(genome.decode(genes))))
    if (best := snapshot.result()["best_fitness"]) is not None:
        assert evaluate(genome.decode(snapshot.champion[None]))[0] == best


@every_case
@pytest.mark.parametrize("size", [6, 30, 50])
def test_alone_equals_in_a_batch(problem, algorithm, size):
    settings, seeds = case(problem, algorithm, size), [5, 1, 2**40]
    batch = finished(settings, seeds)
    for index in (0, 2):
        run = alone(settings, seeds[index])
        assert_same_log(run.log(), batch.log(index))
        assert np.array_equal(run.champion(), batch.champions[index])


@every_case
def test_saved_and_resumed_equals_straight_through_and_verifies(problem, algorithm, tmp_path):
    settings = case(problem, algorithm, 12, generations=20)
    half = Run(resolve(settings.spelled_out()))
    while half.number < 11:
        half.advance(1)
    save_run(Timeline.of(half.snapshot()), tmp_path / "a.evo", budget=4000)
    opened = open_run(tmp_path / "a.evo")
    assert verify(opened).verdict == Verdict.IDENTICAL
    resumed = Run(opened.head)
    resumed.stop_at(Stop(generations=20))
    resumed.finish()
    assert_same_log(resumed.log(), finished(settings).log())


@every_case
def test_it_can_be_explained(problem, algorithm):
    head = finished(case(problem, algorithm, 12, generations=10)).snapshot()
    walk = Walkthrough.of(head.at(9), head.latest)
    walk, step = replace(walk, island=head.setup.islands - 1), Step(Phase.EVALUATE)
    while step:
        sentence = narrate(walk, step)
        assert sentence[0].isupper() and sentence.endswith(".") and "nan" not in sentence
        step = walk.following(step)
    assert all(each.finding for each in diagnose(head))
    assert takeover(head).shares.sum(axis=1) == pytest.approx(1)
    # Where genes are only passed on, one that never mutated is still its founder's.
    if head.setup.genome.encoding in ("binary", "integer"):
        found, alleles = ancestry(head, 3), head.setup.genome.alleles
        loci = np.flatnonzero(found.mutations == 0)
        founders = alleles(head.at(0).genes)[found.founders[loci], loci]
        assert np.array_equal(founders, alleles(head.genes)[3, loci])
