import numpy as np
import pytest

from engine import limits
from engine.errors import InputError
from engine.session import Session
from engine.settings.differences import contrast
from tests.helpers import assert_same_log, every_operator, example, finished, formula, make

RATE = "algorithm.mutation.rate"


def run_out(session):
    while not session.finished:
        session.advance(1000, 1)
    return session


def letters(session):
    return "".join(branch.letter for branch in session.timeline().branches)


@pytest.fixture
def session():
    return run_out(Session(make(algorithm__population=10, stop__generations=30)))


@every_operator
@pytest.mark.parametrize("budget", [3000, 10**6])
def test_the_past_is_the_run_as_it_was(operator, budget):
    values = {"algorithm__population": 7, "algorithm__elites": 0, "encoding__bits": 20, **operator}
    whole = finished(make(stop__generations=40, **values), budget=budget).snapshot()
    for number in (0, 1, 17, 32):
        then, past = finished(make(stop__generations=number, **values)).snapshot(), whole.at(number)
        assert np.array_equal(past.genes, then.genes)
        assert np.array_equal(past.champion, then.champion)
        assert np.array_equal(past.latest.survivors, then.latest.survivors)
        assert not past.approximate


@every_operator
@pytest.mark.parametrize("at", [0, 13])
def test_a_fork_with_nothing_changed_equals_its_original(operator, at):
    changes = [{"generation": 20, "algorithm": {"elites": 2}}]
    settings = make(algorithm__population=9, stop__generations=30, changes=changes, **operator)
    session = run_out(Session(settings))
    session.seek(at)
    session.fork()
    assert session.timeline().head.number == at
    original, fork = (branch.snapshot for branch in run_out(session).timeline().branches)
    assert_same_log(original.log, fork.log)
    assert np.array_equal(original.genes, fork.genes)


def test_a_change_in_the_past_starts_a_branch_and_the_original_stays(session):
    before = session.snapshot()
    session.seek(10)
    session.edit({RATE: 0.3})
    session.edit({"algorithm.elites": 2})
    original, fork = run_out(session).timeline().branches
    assert_same_log(original.snapshot.log, before.log)
    assert_same_log(fork.snapshot.log[:11], before.log[:11])
    assert_same_log(fork.snapshot.log, finished(fork.snapshot.settings).log())
    assert (fork.title, fork.fork) == ("Branch B", 10)
    words = contrast(before.settings, fork.snapshot.settings)
    assert words == "after 10, elites 2, not 1; mutation rate 0.3, not 0.01"


def test_a_change_at_the_latest_generation_or_of_the_stops_starts_none(session):
    session.edit({RATE: 0.3})
    session.seek(5)
    session.edit({"stop.generations": 50})
    assert (letters(session), session.number) == ("A", 5)
    assert run_out(session).number == 50


def test_going_on_from_the_past_replays_it(session):
    session.seek(-4)
    session.advance(7)
    assert (session.snapshot().number, session.timeline().head.number) == (7, 30)


def test_extending_a_run_leaves_the_stops_of_the_next(session):
    session.extend()
    assert run_out(session).number == 60
    session.edit({"seed": 2})
    assert run_out(session).number == 30


def test_a_files_changes_last_until_the_user_makes_one():
    session = run_out(Session(make(changes=[{"generation": 5, "algorithm": {"elites": 3}}])))
    session.edit({"seed": 9})
    session.restart()
    assert len(run_out(session).snapshot().settings.changes) == 1
    session.edit({RATE: 0.2})
    session.restart()
    settings = session.snapshot().settings
    assert (settings.changes, settings.algorithm.elites) == ((), 3)


def test_a_new_run_after_an_extension_stops_at_its_own_optimum():
    session = run_out(Session(example("onemax")))
    session.extend(1)
    session.edit({"problem.length": 50})
    assert session.snapshot().settings.stop.target == 50


def test_a_new_run_has_the_algorithm_that_was_being_shown(session):
    session.edit({"algorithm.elites": 5})
    session.seek(1)
    session.edit({"seed": 4})
    assert session.snapshot().setup.elites == 1


def test_an_edit_does_not_restart_a_formula_with_default_ranges():
    session = run_out(Session(make({"problem": {"expression": "x"}})))
    session.edit({RATE: 0.2})
    assert session.number == 100


def test_a_late_change_keeps_what_was_given_by_hand():
    session = Session(example("maxone-by-hand"))
    session.advance(1)
    session.edit({"algorithm.selection.kind": "tournament", "algorithm.elites": 1})
    assert_same_log(run_out(session).snapshot().log, finished(session.snapshot().settings).log())
    assert session.snapshot().settings.by_hand.draws


def test_pinned_runs_outlast_a_new_one_and_only_the_same_problem_is_compared(session):
    session.pin(session.timeline().current.serial, True)
    session.edit({"seed": 2})
    assert (letters(session), len(session.timeline().comparable())) == ("AB", 2)
    run_out(session).open(example("onemax"))
    assert (letters(session), len(session.timeline().comparable())) == ("AB", 1)
    session.recall(session.earlier[0])
    assert [b.snapshot.settings.seed for b in session.timeline().branches] == [1, 2]


def test_switching_keeps_the_place_and_a_deletion_can_be_undone(session):
    first = session.timeline().current.serial
    session.seek(10)
    session.edit({RATE: 0.3})
    second = run_out(session).timeline().current.serial
    session.rename(second, "  wild\none ")
    session.seek(20)
    session.switch(first)
    assert (session.number, session.snapshot().settings.changes) == (20, ())
    session.delete(first)
    session.delete(second)
    assert [branch.title for branch in session.timeline().branches] == ["wild one (B)"]
    session.recall(session.earlier[0])
    assert letters(session) == "BA"


def test_typed_formulas_are_kept_but_crowd_out_no_run(session):
    for power in range(20):
        session.open(formula(f"x^{power}", 0, 1))
    assert session.earlier[0].head.settings.problem.title == "x^18"
    assert session.earlier[-1].head.number == 30


def test_too_many_branches_are_refused_and_nothing_is_lost(session):
    for _ in range(limits.BRANCHES - 1):
        session.fork()
    session.seek(3)
    with pytest.raises(InputError, match="only 26 branches"):
        session.edit({RATE: 0.3})
    assert (session.timeline().head.number, session.snapshot().settings.changes) == (30, ())


def test_a_horizon_follows_the_planned_end_only_until_the_run_begins():
    session = Session(make(algorithm__method="scaga"))
    session.edit({"stop.generations": 500})
    session.advance(1)
    session.edit({"stop.generations": 900})
    assert [each.horizon for each in session.snapshot().settings.algorithms] == [500]
