import csv

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from engine.analysis.walkthrough import Phase
from engine.files.examples import examples
from gui.panels.columns import ColumnsDialog
from main import main

EXAMPLES = [name for name, each in examples().items() if each.group == "trees"]
TABLE = "id,height,note,kind\n" + "".join(
    f"{k + 1},{k % 10},{'oops' if k == 7 else k},{'<b>tall' if k % 10 > 4 else 'short'}\n"
    for k in range(40)
)


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_view_and_every_stage_is_drawn(launch, name):
    user = launch(name)
    user.type("algorithm.population", "30")
    user.step(3)
    workspace = user.window.workspace
    assert "tree" in workspace.shown() and "landscape" not in workspace.shown()
    user.window.select(4)
    for each, view in workspace.views.items():
        workspace.reveal(each)
        user.settle()
        if view.ready and view.inquiry and each != "convergence":
            user.wait(lambda view=view: view.inquiry.is_settled(view.frame))
        view.grab()
    stepper = workspace.stepper
    workspace.reveal("step")
    user.wait(lambda: stepper.walk)
    step, sentences = stepper.step, {}
    while step:
        stepper.choose("step", step)
        stepper.grab()
        sentences.setdefault(step.phase, []).append(stepper.sentence)
        step = stepper.walk.following(step)
    assert any("swap subtrees" in each for each in sentences[Phase.CROSS])
    assert not any("loc" in each for each in sentences[Phase.MUTATE])


def test_the_landscape_comes_back(user):
    user.pick("problem.kind", "classification")
    assert user.snapshot.settings.algorithm.method == "gp"
    assert {"tree", "regions", "confusion", "errors"} <= {*user.window.workspace.shown()}
    user.pick("problem.kind", "sphere")
    assert {*user.window.workspace.shown()} == {"landscape", "convergence", "chromosomes"}


def test_a_table_from_opening_it_to_its_predictions(launch, tmp_path, folder, monkeypatch):
    (path := tmp_path / "people.csv").write_text(TABLE)

    def answer(dialog):
        assert dialog.target.currentText() == "kind"
        assert dialog.tick(0).checkState() == Qt.CheckState.Unchecked
        assert 'row 9, under "note"' in dialog.verdict.text() and not dialog.use.isEnabled()
        dialog.tick(2).setCheckState(Qt.CheckState.Unchecked)
        assert dialog.verdict.text() == "kind from height; 28 rows to train on, 12 to test."
        return dialog.use.isEnabled()

    monkeypatch.setattr(ColumnsDialog, "exec", answer)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    user = launch("penguins")
    user.window.form.rows["problem.file"].editor.button.click()
    user.settle()
    user.step(5)
    assert user.snapshot.result()["metrics"]["test_accuracy"] == 1
    workspace, exporter = user.window.workspace, user.window.exporter
    for name in ("confusion", "model"):
        workspace.reveal(name)
        user.settle()
    assert user.view("confusion").counts.tolist() == [[6, 0], [0, 6]]
    assert 'kind is "<b>tall"' in user.view("model").text.toPlainText()
    for save in (exporter.save_model, exporter.save_python, exporter.save_predictions):
        save()
    user.wait(lambda: len(list(folder.glob("[mp]*"))) == 3)
    rows = list(csv.DictReader((folder / "predictions.csv").read_text().splitlines()))
    assert [row["predicted kind"] for row in rows] == [row["kind"] for row in rows]

    user.pick("problem.sample", "disc")
    assert user.snapshot.setup.problem.title == "shape (Disc)"


def test_a_samples_target_and_a_typed_formula_can_be_changed(launch, monkeypatch):
    def answer(dialog):
        dialog.target.setCurrentText("distance")
        return True

    monkeypatch.setattr(ColumnsDialog, "exec", answer)
    user = launch("kepler")
    user.window.form.rows["problem.target"].editor.button.click()
    user.settle()
    assert [each.name for each in user.snapshot.setup.problem.columns][::3] == [
        "distance",
        "period",
    ]
    user.pick("problem.sample", "none")
    user.type("problem.expression", "a b")
    assert user.snapshot.setup.problem.ranges() == {"a": (-1, 1), "b": (-1, 1)}
    user.type("problem.functions", "+ nope")
    assert "is not known" in user.error("problem.functions")


def test_the_ant_walks(launch):
    user = launch("ant")
    trail = user.view("trail")
    user.wait(lambda: trail.states)
    trail.button.click()
    assert trail.step == 0
    user.wait(lambda: trail.step > 2)
    trail.button.click()
    assert trail.step == len(trail.states) - 1 and not trail.timer.isActive()


def test_the_curves_are_of_each_generations_best(launch):
    user = launch("penguins")
    user.step(4)
    view = user.view("errors")
    user.wait(lambda: view.found and len(view.found.numbers) == 5)
    costs = view.found.errors[:, 0] + 0.4 * view.found.sizes[:, 0] / 241
    np.testing.assert_allclose(costs, user.snapshot.log["best"])


@pytest.mark.parametrize(
    ("name", "own"),
    [
        ("kepler", {"fit", "errors"}),
        ("bands", {"regions", "confusion", "errors"}),
        ("ant", {"trail"}),
    ],
)
def test_plots_from_the_command_line(qapp, tmp_path, name, own):
    assert (
        main(["run", name, "--set=stop.generations=2", "--out", str(tmp_path), "--plots=svg"]) == 0
    )
    usual = {"tree", "sizes", "convergence", "chromosomes", "diversity", "lineage", "founders"}
    assert {path.stem for path in tmp_path.glob("*.svg")} == usual | own
