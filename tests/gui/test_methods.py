"""The methods, encodings and problems, as they are reached in the window."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox

from engine.analysis.walkthrough import Step, Walkthrough
from engine.problems.child import busy_seconds
from engine.settings.methods import METHODS
from engine.timeline import Timeline
from gui.export.figures import Page
from gui.frame import Frame
from gui.panels.preview import Preview
from gui.theme import LIGHT
from gui.views.catalogue import OF_A_RUN
from gui.views.inspector import Inspector
from gui.views.steps.stepper import Stepper
from tests.helpers import CASES, case, finished


@pytest.mark.parametrize(("problem", "algorithm"), CASES, ids=str)
def test_every_view_and_stage_of_every_case_is_drawn(qtbot, tmp_path, problem, algorithm):
    head = finished(case(problem, algorithm, 6, generations=10)).snapshot()
    frame = Frame(Timeline.of(head), head, selected=1)
    for kind in (kind for kind in OF_A_RUN if kind.applies(head.settings)):
        Page(kind, {}, frame).save(tmp_path / "a.svg", "svg")
        assert b"<text" in (tmp_path / "a.svg").read_bytes()
    walk = Walkthrough.of(head.at(9), head.latest)
    stepper, inspector = Stepper(LIGHT), Inspector(LIGHT)
    for view in (stepper, inspector):
        qtbot.addWidget(view)
        view.show()
        view.display(replace(frame, snapshot=head.at(9), walkthrough=walk))
    assert inspector.text.toPlainText().startswith("Individual 2")
    for step in [each for phase in walk.phases for each in (Step(phase, 1), walk.last(phase))]:
        stepper.choose("step", step)
        assert not stepper.grab().toImage().allGray()


def test_each_method_fills_the_slots_and_brings_its_own_view(user):
    own = {"adaptive": "rates", "srinivas-patnaik": "rates", "scaga": "rates", "sgpga": "islands"}
    user.pick("problem.kind", "rastrigin")
    for method in (name for name in METHODS if name != "gp"):
        user.pick("algorithm.method", method)
        user.step(2)
        assert user.snapshot.settings.algorithms[-1].method == method
        extra = {*user.window.workspace.shown()} - {"landscape", "convergence", "chromosomes"}
        assert {own.get(method, "cycle" * method.startswith("tdr"))} - {""} <= extra
        if method == "es":
            rows = user.window.form.rows
            assert rows["encoding.kind"].editor.box.currentData() == "real"
            assert rows["algorithm.survivors.kind"].editor.box.currentData() == "best-children"


def test_another_encoding_changes_only_the_operators_that_must(user):
    user.pick("encoding.kind", "real")
    algorithm = user.snapshot.settings.algorithm
    assert (algorithm.crossover.probability, algorithm.mutation.kind) == (0.6, "polynomial")
    assert (
        "bit-flip" not in user.window.form.rows["algorithm.mutation.kind"].editor.parameter.choices
    )
    user.press(Qt.Key.Key_4)
    assert not user.window.workspace.lab.ready


def test_cities_are_placed_and_removed_by_clicking(launch):
    user = launch("tour")
    view = user.view("landscape")
    view.choose("placing", True)
    for cities in (31, 30):
        view.grab()
        view.click(view._box.center())
        user.settle()
        assert user.snapshot.setup.genome.length == cities


def choose_file(user, monkeypatch, path):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    user.window.form.rows["problem.file"].editor.button.click()
    user.settle()


def test_a_table_is_previewed_and_a_bad_one_is_explained(launch, monkeypatch, tmp_path):
    user, seen = launch("knapsack"), []
    monkeypatch.setattr(Preview, "exec", lambda box: seen.append(box.table.item(1, 2).text()) or 1)
    path = tmp_path / "camp.csv"
    path.write_text("Capacity: 4\n\nITEM;Value;Weight\ntent;9;3\nstove;5;1,5\nmap;2;0,5\n")
    choose_file(user, monkeypatch, path)
    user.run_to_the_end()
    assert (seen, user.snapshot.result()["best_fitness"]) == (["1.5"], 11)
    path.write_text("item,value,weight\ntent,9,3\nstove,5,heavy\nmap,2,1\n")
    choose_file(user, monkeypatch, path)
    assert "row 3" in user.error("problem.file").lower()
    assert user.snapshot.stop_reason


def open_python(user, monkeypatch, tmp_path, code, agrees=True):
    monkeypatch.setattr(QDialog, "exec", lambda _: int(agrees))
    (tmp_path / "mine.py").write_text(f"# {tmp_path}\n{code}")
    (tmp_path / "s.toml").write_text('[problem]\nkind = "python"\nfile = "mine.py"')
    user.window.documents.open(str(tmp_path / "s.toml"))


def test_python_code_does_not_run_unless_the_user_agrees(user, monkeypatch, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w').close()\ndef fitness(x):\n    return -x * x"
    for agrees in (False, True):
        open_python(user, monkeypatch, tmp_path, code, agrees)
        user.settle()
        assert (
            (tmp_path / "ran").exists() == (user.snapshot.setup.problem.kind == "python") == agrees
        )


def test_an_exception_shows_the_users_line_and_the_run_stays(user, monkeypatch, tmp_path):
    user.step(2)
    open_python(user, monkeypatch, tmp_path, "def fitness(x):\n    return x + nothing")
    user.wait(lambda: user.window.findChild(QMessageBox))
    user.settle()
    assert "x + nothing" in user.window.findChild(QMessageBox).text()
    assert (user.snapshot.number, user.window.form.settings.problem.kind) == (2, "formula")


def test_space_stops_an_endless_loop(user, monkeypatch, tmp_path):
    open_python(user, monkeypatch, tmp_path, "def fitness(x):\n    while True: pass")
    user.wait(lambda: "Space stops it" in user.window.status.message)
    user.press(Qt.Key.Key_Space)
    assert (busy_seconds(), user.window.frame.playing) == (0, False)
    user.step()
    assert user.snapshot.number == 1


def test_a_problem_is_as_it_was_left_and_whole_numbers_do_not_carry_over(user):
    user.type("problem.expression", "x cos 3x")
    for kind in ("queens", "phrase", "formula"):
        user.pick("problem.kind", kind)
    settings = user.snapshot.settings
    assert (settings.problem.title, settings.problem.ranges()) == ("x cos 3x", {"x": (0, 10)})
    assert settings.encoding.kind == "real"
