"""An experiment's runs are the runs that its settings and seeds give, however they are made."""

import multiprocessing
import os
import time
from contextlib import contextmanager

import numpy as np
import pytest

from engine.experiments import conduct as conducting
from engine.experiments.band import band
from engine.experiments.conduct import conduct
from engine.experiments.plan import seed_of
from engine.experiments.planning import make_plan
from engine.experiments.report import Report
from engine.experiments.results import Results
from engine.files.sources import open_as_experiment
from engine.progress import minding
from engine.settings import override, resolve
from engine.trust import UntrustedError, trust
from tests.helpers import CASES, ON, SMALL, alone, conducted, finished, planned


def assert_same(one, other):
    for ours, theirs in zip(one.trials, other.trials, strict=True):
        assert ours.records.tobytes() == theirs.records.tobytes()
        np.testing.assert_array_equal(ours.curves, theirs.curves)
        np.testing.assert_equal(ours.details, theirs.details)
        assert ours.failures == theirs.failures


@pytest.fixture
def pools(monkeypatch):
    """Any experiment is long enough for a pool, in batches of one; these are those it starts."""
    started, real = [], conducting.Pool
    monkeypatch.setattr(conducting, "PATIENCE", 0)
    monkeypatch.setattr(conducting, "_cores", lambda: 3)
    monkeypatch.setattr(
        conducting, "Pool", lambda *given: started.append(real(*given)) or started[-1]
    )
    monkeypatch.setattr("engine.experiments.results.batch_size", lambda settings: 1)
    return started


def python(body, **stop):
    code = f"import os\ndef fitness(x):\n    {body}\n"
    trust(code)
    problem = {"kind": "python", "code": code, "variables": {"x": [0, 1]}}
    return {"problem": problem, "algorithm": {"population": 4}, "stop": {"generations": 3} | stop}


@pytest.mark.parametrize(("problem", "algorithm"), CASES, ids=str)
def test_each_run_is_the_run_that_its_seed_gives(problem, algorithm):
    algorithm = {"method": "ga", "population": 12} | algorithm
    base = ON[problem] | {"algorithm": algorithm, "stop": {"generations": 14, "stall": 4}}
    target = finished(resolve(base)).log()["best_so_far"][1]
    results = conducted(base, repeats=3, target=float(target))
    (trials,), sign = results.trials, 1 if results.plan.cells[0].settings.problem.maximizes else -1
    marks = trials.marks(results.plan.cells[0].settings)
    for run, record in enumerate(trials.records):
        single = finished(results.plan.settings_of(0, run))
        log, result = single.log(), single.snapshot().result()
        for name in ("best_fitness", "generations", "evaluations", "invalid", "stop_reason"):
            assert record[name] == result[name]
        hits = log["evaluations"][sign * log["best_so_far"] >= sign * target - 1e-12 * abs(target)]
        np.testing.assert_equal(record["evaluations_to_success"], hits[0] if len(hits) else np.nan)
        due = [log["best_so_far"][log["evaluations"] <= mark][-1] for mark in marks]
        np.testing.assert_array_equal(trials.curves[run], due)
        for name, values in trials.details.items():
            part, _, key = name.partition(".")
            assert values[run] == result[part][key]


def test_neither_batches_nor_workers_matter(request):
    plan = planned(
        SMALL | {"stop": {"stall": 5}}, vary={"algorithm.method": ["ga", "haupt"]}, target=52
    )
    together = conduct(Results.of(plan))
    pools = request.getfixturevalue("pools")
    assert_same(conduct(Results.of(plan), workers=1), together)
    assert not pools
    assert_same(conduct(Results.of(plan), workers=3), together)
    assert len(pools) == 1


def test_a_small_experiment_starts_no_process(monkeypatch):
    monkeypatch.setattr(conducting, "Pool", pytest.fail)
    assert conducted(vary={"algorithm.population": [4, 8]}).is_complete


@contextmanager
def workers_ending():
    yield
    deadline = time.monotonic() + 20
    while multiprocessing.active_children() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert not multiprocessing.active_children()


def test_cancelling_keeps_what_is_finished_and_it_can_go_on(monkeypatch):
    monkeypatch.setattr(conducting, "_NEWS", 0)
    plan, told = planned(vary={"algorithm.population": [4, 6, 8]}), []
    with minding(lambda: bool(told)):
        partial = conduct(Results.of(plan), told.append)
    assert [trials.done for trials in partial.trials] == [6, 0, 0]
    assert_same(conduct(partial), conduct(Results.of(plan)))


def test_cancelling_ends_workers_that_are_in_an_endless_loop(pools, tmp_path):
    flag = tmp_path / "looping"
    stuck = python(f"open({str(flag)!r}, 'w').close()\n    while True: pass")["problem"]
    plan = planned(
        python("return x"), repeats=1, variants={"quick": {}, "stuck": {"problem": stuck}}
    )
    with workers_ending(), minding(flag.exists):
        assert conduct(Results.of(plan)).done == 1
    assert pools


def test_a_run_that_fails_is_reported_and_the_others_go_on(request):
    plan = planned(python("return x if x < 0.9 else 1 / 0"), repeats=12)
    results = conduct(Results.of(plan))
    (trials,) = results.trials
    assert results.is_complete and 0 < results.failed < 12
    assert all("ZeroDivisionError" in reason for reason in trials.failures.values())
    for record in trials.records:
        best = finished(plan.settings_of(0, int(record["run"]))).log()["best_so_far"][-1]
        assert record["best_fitness"] == best
    request.getfixturevalue("pools")
    assert_same(conduct(Results.of(plan)), results)


def test_a_worker_that_dies_costs_only_its_own_runs(pools):
    body = f"return x if os.getppid() == {os.getpid()} else os.kill(os.getppid(), 9)"
    variants = {"a": {}, "deadly": {"problem": python(body)["problem"]}, "b": {"encoding.bits": 9}}
    with workers_ending():
        results = conducted(python("return x"), repeats=1, variants=variants)
    assert [len(trials.records) for trials in results.trials] == [1, 0, 1]
    assert "ended from outside" in results.trials[1].failures[0]


def test_code_needs_trust_in_every_combination(pools):
    foreign = {"kind": "python", "code": "def fitness(x):\n    return 41 + x\n"}
    with pytest.raises(UntrustedError):
        conducted(variants={"a": {}, "b": {"problem": foreign}})
    assert not pools


@pytest.mark.parametrize("clock", ["generation", "evaluations"])
def test_the_band_is_the_quartiles_of_a_hundred_runs(clock):
    settings = resolve(override(SMALL, {"stop.generations": 5}))
    logs = np.array([alone(settings, seed_of(1, run)).log() for run in range(100)])
    found = band(settings, clock, 5)
    at = np.isin(found.times, logs[clock][0])
    for name in ("best_so_far", "mean"):
        due = np.percentile(logs[name], [25, 50, 75], axis=0)
        np.testing.assert_allclose(getattr(found, name)[:, at], due)


def shipped(name, **design):
    values = {f"experiment.{key}": value for key, value in design.items()}
    return Report.of(conduct(open_as_experiment(name, values), workers=1)).lines


@pytest.mark.parametrize(
    ("name", "percents"),
    [
        ("population-sweep", [15, 71, 87, 98, 99, 100, 100, 100, 100]),
        ("mutation-sweep", [39, 68, 98, 100, 100, 97, 96]),
        ("bits-sweep", [96, 97, 98, 91, 82, 43, 12]),
    ],
)
def test_the_sweeps_hit_the_grids_best_as_often_as_a_prototype_did(name, percents):
    for line, percent in zip(shipped(name), percents, strict=False):
        x = np.linspace(-10, 10, 2**line.cell.settings.encoding.bits)
        share = np.mean(line.values < (x * x * np.sin(x)).min() + 1e-10)
        pooled = (100 * share + 4 * percent) / 500  # theirs was of 400 runs
        error = np.sqrt(pooled * (1 - pooled) * (1 / 100 + 1 / 400))
        assert abs(share - percent / 100) <= 3 * error + 0.005


def test_what_the_other_shipped_experiments_say_of_themselves():
    simple, scaga, islands, apart = shipped("scaga-and-islands")
    means = [line.summary.mean for line in (simple, scaga, islands, apart)]
    assert means == pytest.approx([0.89, 1.15, 0.50, 1.99], abs=0.35)
    assert not scaga.comparison.is_clear
    assert islands.comparison.effect > 0.6 > 0.4 > apart.comparison.effect
    verdicts = [line.comparison.is_clear for line in shipped("adaptive-rates")[1:]]
    assert verdicts == [True, False, False]
    assert [line.summary.mean for line in shipped("crossover")] == pytest.approx(
        [28, 251], rel=0.15
    )
    ga, climbing = shipped("royal-road-race")
    assert climbing.summary.mean == pytest.approx(6445, abs=3 * 2812 / 30**0.5)
    assert ga.summary.mean > 5 * climbing.summary.mean


def test_takeover_takes_about_as_long_as_goldberg_and_deb_work_out():
    for line in shipped("takeover", repeats=30):
        algorithm = line.cell.settings.algorithm
        size = algorithm.population
        due = (np.log(size) + np.log(np.log(size))) / np.log(algorithm.selection.size)
        assert line.summary.mean == pytest.approx(due, abs=1.1)


def test_each_problem_has_its_own_baseline():
    vary = {"problem.length": [10, 30], "algorithm.population": [4, 40]}
    source = {
        "problem": {"kind": "onemax"},
        "algorithm": {"method": "ga"},
        "stop": {"generations": 3},
    }
    plan = make_plan(source | {"experiment": {"vary": vary, "baseline": "2"}})
    report = Report.of(conduct(Results.of(plan)))
    assert [line.baseline for line in report.lines] == [1, 1, 3, 3]
    assert [report.verdict(line) for line in report.lines] == [
        "worse (large effect)",
        "baseline",
    ] * 2
