import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy._core._multiarray_umath import __cpu_dispatch__

from engine import limits
from engine.analysis.verification import verify
from engine.errors import InputError
from engine.files.saved_run import open_run, save_run
from engine.files.settings_file import write_settings
from engine.progress import CancelledError
from engine.session import Session
from engine.settings import resolve
from engine.timeline import Timeline
from main import main
from tests.helpers import (
    OPERATORS,
    assert_same_log,
    example,
    finished,
    formula,
    in_a_new_process,
    make,
    rewrite,
)

ROOT = Path(__file__).parents[3]
FORMAT_1 = Path(__file__).with_name("format-1.evo")


def saved(path, settings, **options):
    save_run(Timeline.of(finished(settings).snapshot()), path, **options)
    return path


def verdict(path):
    return str(verify(open_run(path)).verdict)


def test_ten_generations_saved_and_ten_more_in_a_new_process_equal_twenty(tmp_path):
    noisy = {"problem": {"kind": "quartic", "dimensions": 3}, "algorithm__reevaluate": True}
    variants = [*OPERATORS, noisy]
    commands = []
    for index, values in enumerate(variants):
        half = saved(tmp_path / f"{index}.evo", make(stop__generations=10, **values))
        commands.append(["run", half, "--set=stop.generations=20", "--out", tmp_path / str(index)])
    in_a_new_process(commands)
    for index, values in enumerate(variants):
        whole = finished(make(stop__generations=20, **values)).snapshot()
        resumed = open_run(tmp_path / f"{index}/run.evo").head
        assert_same_log(resumed.log, whole.log)
        assert np.array_equal(resumed.genes, whole.genes)
        assert resumed.result() | {"seconds": 0} == whole.result() | {"seconds": 0}
        assert verdict(tmp_path / f"{index}/run.evo") == "identical"


def test_a_file_of_format_1_opens_whole_and_verifies():
    timeline = open_run(FORMAT_1)
    maxone, run, fork = timeline.branches
    assert [each.title for each in timeline.branches] == ["Run A", "Run B", "rough & ready (C)"]
    assert (maxone.pinned, fork.fork, timeline.current) == (True, 12, fork)
    assert (6 * maxone.snapshot.log["mean"][:2]).round().tolist() == [34, 37]
    assert [each.snapshot.number for each in timeline.branches] == [30, 100, 100]
    assert [change.generation for change in fork.snapshot.settings.changes] == [12, 40]
    assert run.snapshot.result()["best_fitness"] == pytest.approx(52.8982183293)
    assert np.array_equal(run.snapshot.at(12).genes, fork.snapshot.at(12).genes)
    assert fork.snapshot.history.stride > 1
    assert verdict(FORMAT_1) in ("identical", "consistent")


def test_a_file_of_format_1_with_every_encoding_opens_whole_and_verifies():
    path = FORMAT_1.with_name("format-1-encodings.evo")
    heads = [branch.snapshot for branch in open_run(path).branches]
    kinds = [head.settings.encoding.kind for head in heads]
    assert kinds == ["real", "permutation", "integer", "binary"]
    bests = [head.result()["best_fitness"] for head in heads]
    assert bests == pytest.approx([4.1972245, 339.98443, 0, 780])
    assert verdict(path) in ("identical", "consistent")


@pytest.mark.parametrize("generations", [0, 1, 64, 67])
@pytest.mark.parametrize("budget", [0, 5000, 10**6])
def test_a_thinned_file_gives_back_every_generation(tmp_path, generations, budget):
    settings = make(algorithm__population=20, stop__generations=generations)
    path = saved(tmp_path / "a.evo", settings, budget=budget)
    save_run(open_run(path), path)
    whole = finished(settings).snapshot()
    for ours, theirs in zip(open_run(path).head.generations(), whole.generations(), strict=True):
        assert np.array_equal(ours.population.genes, theirs.population.genes)
    assert verdict(path) == "identical"


def test_reset_does_the_same_after_saving_as_before(tmp_path):
    session = Session(make())
    session.advance(1)
    session.edit({"algorithm.elites": 3})
    save_run(session.timeline(), tmp_path / "a.evo")
    session = Session(open_run(tmp_path / "a.evo"))
    session.restart()
    assert (session.snapshot().setup.elites, session.snapshot().settings.changes) == (3, ())


def add(index, amount):
    return lambda array: array.__setitem__(index, array[index] + amount)


def setting(key, value):
    return lambda index: index["branches"][0]["settings"].__setitem__(key, value)


def elsewhere(index):
    index["branches"][0]["computers"] = ["another"]


EDITS = [
    *(("A/log.npy", lambda log, name=name: add(-1, 1)(log[name])) for name in ("best", "mean")),
    ("A/log.npy", lambda log: add(slice(20, None), 0.001)(log["best_so_far"])),
    ("A/log.npy", lambda log: add(7, 1)(log["worst"])),
    ("A/log.npy", lambda log: add(slice(1, None), -5)(log["evaluations"])),
    ("A/score.npy", add((2, 3), 0.01)),
    ("A/brood.npy", add((-1, 0), 0.01)),
    ("A/genes.npy", lambda genes: np.bitwise_xor(genes[2, 3], 2**63, out=genes[2, 3])),
    ("A/champion.npy", lambda genes: np.bitwise_xor(genes, 2**63, out=genes)),
    ("run.json", setting("seed", 2)),
    ("run.json", setting("problem", {"expression": "x", "variables": {"x": [0, 10]}})),
    ("run.json", setting("changes", [{"generation": 9, "algorithm": {"elites": 2}}])),
]


@pytest.mark.parametrize(("name", "edit"), EDITS)
@pytest.mark.parametrize(("budget", "foreign"), [(10**6, False), (10**6, True), (5000, False)])
def test_edited_results_are_a_mismatch(tmp_path, capsys, name, edit, budget, foreign):
    settings = make(algorithm__population=20, stop__generations=30)
    path = saved(tmp_path / "a.evo", settings, budget=budget)
    if foreign:
        rewrite(path, "run.json", elsewhere)
    assert main(["verify", str(path)]) == 0
    rewrite(path, name, edit)
    assert main(["verify", str(path)]) == 1
    assert ": mismatch: at generation" in capsys.readouterr().out


@pytest.mark.parametrize(("name", "edit"), EDITS)
def test_edits_never_pass_by_claiming_gaps_and_another_computer(tmp_path, name, edit):
    path = saved(tmp_path / "a.evo", make(algorithm__population=20), budget=5000)
    rewrite(path, "run.json", elsewhere)
    rewrite(path, name, edit)
    assert verdict(path) in ("mismatch", "cannot check")


def test_an_edit_cannot_hide_among_much_larger_values(tmp_path):
    settings = formula("exp(x)", 0, 60, problem__goal="minimize", stop__generations=1)
    path = saved(tmp_path / "a.evo", settings)
    rewrite(path, "run.json", elsewhere)
    rewrite(path, "A/log.npy", lambda log: add(-1, -0.1)(log["best_so_far"]))
    assert verdict(path) == "mismatch"


@pytest.mark.parametrize(("name", "edit"), [EDITS[4], EDITS[9]], ids=["evaluations", "seed"])
def test_gaps_do_not_excuse_what_no_rounding_can_change(tmp_path, name, edit):
    path = saved(tmp_path / "a.evo", make(algorithm__population=20), budget=5000)
    rewrite(path, "run.json", elsewhere)
    rewrite(path, name, edit)
    assert verdict(path) == "mismatch"


def test_honest_runs_made_with_other_processor_features_pass(tmp_path):
    fine = {"encoding__bits": 60, "algorithm__population": 30, "stop__generations": 300}
    runs = [
        formula(text, 0.1, high, algorithm__survivors=survivors, **fine)
        for survivors in ("generational", "best", "roulette")
        for text, high in (
            ("e^x - x^3.3 ln x", 5),
            ("sin(e^x)", 50),
            ("floor(exp(ln(floor x)))", 900),
            ("sqrt(exp(ln x) - x)", 9),
        )
    ] + [example("noisy"), example("noisy", algorithm__reevaluate=True), example("rastrigin")]
    runs += [make(problem={"kind": kind}, **fine) for kind in ("ackley", "griewank", "schwefel")]
    runs += [
        resolve({"problem": kind, "encoding": "real", "algorithm": {"method": method}})
        for kind in ("ackley", "michalewicz-2", "step")
        for method in ("ga", "es", "ep", "scaga", "sharing")
    ] + [resolve({"problem": kind}) for kind in ("griewank", "queens", "tsp", "knapsack")]
    for index, settings in enumerate(runs):
        write_settings(settings, tmp_path / f"{index}.toml")
    in_a_new_process(
        [["run", tmp_path / f"{i}.toml", "--out", tmp_path / str(i)] for i in range(len(runs))],
        NPY_DISABLE_CPU_FEATURES=" ".join(__cpu_dispatch__),
    )
    for index in range(len(runs)):
        path, further = tmp_path / f"{index}/run.evo", tmp_path / f"{index} further"
        assert verdict(path) in ("identical", "consistent"), index
        main(["run", str(path), "--set=stop.generations=350", f"--out={further}"])
        assert verdict(further / "run.evo") in ("identical", "consistent"), index
        save_run(open_run(path), path, budget=20_000)
        assert verdict(path) != "mismatch", index


def test_a_stretch_that_misses_its_checkpoint_is_approximate(tmp_path):
    path = saved(tmp_path / "a.evo", make(algorithm__population=20), budget=5000)
    stride = open_run(path).head.history.stride
    rewrite(path, "run.json", elsewhere)
    rewrite(path, "A/score.npy", add((1, slice(0, 10)), 100))  # selection now goes another way
    head = open_run(path).head
    labels = [head.at(number).approximate for number in (stride + 1, 2 * stride, 2 * stride + 1)]
    assert labels == [True, True, False]
    assert np.array_equal(head.at(2 * stride).genes, head.history.shelves["genes"][2, 0])


def test_truncated_foreign_newer_and_huge_files_are_told_apart(tmp_path, monkeypatch):
    path = saved(tmp_path / "a.evo", make())
    whole = path.read_bytes()

    def refused(sentence):
        with pytest.raises(InputError, match=sentence):
            open_run(path)
        path.write_bytes(whole)

    path.write_bytes(whole[: len(whole) // 2])
    refused("damaged or cut short")
    path.write_text("<html>")
    refused("not a run that Evolectern saved")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("word/document.xml", "")
    refused("not a run that Evolectern saved")
    rewrite(path, "run.json", lambda index: index.update(format=2))
    refused("newer Evolectern")
    rewrite(path, "run.json", setting("problem", {"expression": "__import__('os')"}))
    refused("in its settings, problem.expression")
    rewrite(path, "A/log.npy", lambda log: add(5, 99)(log["stall"]))
    refused("damaged")
    path.unlink()
    refused("no such file")
    monkeypatch.setattr(limits, "SAVED_RUN_BYTES", 1000)
    refused("unpacks to")


@given(st.data())
def test_any_damage_gives_our_own_error_or_a_run(tmp_path_factory, data):
    whole = bytearray(FORMAT_1.read_bytes())
    whole[data.draw(st.integers(0, len(whole) - 1))] = data.draw(st.integers(0, 255))
    path = tmp_path_factory.getbasetemp() / "damaged.evo"
    path.write_bytes(whole)
    try:
        assert open_run(path).head.number == 100
    except InputError as error:
        assert "damaged.evo" in str(error)


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), CancelledError()])
def test_a_failed_save_leaves_the_old_file_whole(tmp_path, failure):
    path = saved(tmp_path / "a.evo", make())
    before = path.read_bytes()

    def fail(done):
        if done > 0.3:
            raise failure

    with pytest.raises((InputError, CancelledError)):
        saved(path, make(seed=2), progress=fail)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_saved_run_takes_a_change_but_not_another_start(tmp_path, capsys):
    path = str(saved(tmp_path / "a.evo", make(stop__generations=10)))
    assert main(["run", path]) == 0
    assert "--set" in capsys.readouterr().err
    for option in ("--seed=2", "--set=encoding.bits=4", "--set=algorithm.population=8"):
        assert main(["run", path, option]) == 2
        assert "cannot change in a saved run" in capsys.readouterr().err
    further = ["--set=algorithm.elites=4", "--set=stop.generations=20", f"--out={tmp_path}"]
    main(["run", path, *further])
    expected = make(stop__generations=20, changes=[{"generation": 10, "algorithm": {"elites": 4}}])
    assert_same_log(open_run(tmp_path / "run.evo").head.log, finished(expected).log())


def test_verify_goes_on_past_a_file_that_it_cannot_read(tmp_path, capsys):
    good = saved(tmp_path / "a.evo", make())
    assert main(["verify", str(tmp_path / "none.evo"), str(good), "--json"]) == 2
    verdicts = [report["verdict"] for report in json.loads(capsys.readouterr().out)]
    assert verdicts == ["cannot check", "identical"]
