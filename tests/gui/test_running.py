import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QMessageBox, QSpinBox

from gui.running.trimming import TrimDialog
from gui.running.typing_in import TypingDialog

ROWS = list(
    zip(
        range(9),
        (4, 6, 8, 8, 9, 7, 5, 5, 5),
        (80, 95, 120, 141, 150, 165, 150, 131, 124),
        strict=True,
    )
)


def shown(user, kind):
    user.wait(lambda: any(each.isVisible() for each in user.window.findChildren(kind)))
    return next(each for each in user.window.findChildren(kind) if each.isVisible())


def test_from_a_file_without_units_to_a_printed_programme(user, tmp_path, folder, monkeypatch):
    (path := tmp_path / "run.csv").write_text(
        "Minute;Speed;Pulse\n" + "\n".join(";".join(map(str, row)) for row in ROWS)
    )
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    lab = user.window.running_lab
    lab.menu.actions()[0].trigger()
    question = shown(user, QInputDialog)
    question.setTextValue("km/h")
    question.accept()

    dialog = shown(user, TrimDialog)
    plot, left = dialog.plot, Qt.MouseButton.LeftButton
    points = [
        plot.graph.mapFromScene(plot.box.mapViewToScene(QPointF(x, 120))) for x in (0, 0.4, 0.9)
    ]
    user.qtbot.mousePress(plot.graph.viewport(), left, pos=points[0])
    for point in points[1:]:
        user.qtbot.wait(20)
        user.qtbot.mouseMove(plot.graph.viewport(), point)
    user.qtbot.mouseRelease(plot.graph.viewport(), left, pos=points[-1])
    assert dialog.verdict.text().strip().startswith("8 readings in 7.0 min")
    dialog.accept()
    user.settle()
    assert {"heart-rate", "residuals", "findings"} <= {*user.window.workspace.shown()}
    assert "landscape" not in user.window.workspace.shown()
    user.run_to_the_end()
    assert user.snapshot.setup.problem.model == "lag"
    text = user.view("findings").text.toPlainText()
    assert "for a flat line" in text and "bpm/(km/h)" in text

    def answer(dialog):
        dialog.findChild(QSpinBox).setValue(50)
        return True

    monkeypatch.setattr(QDialog, "exec", answer)
    lab.plan.trigger()
    user.settle()
    user.run_to_the_end()
    assert user.snapshot.result()["metrics"]["ceiling"] == 153
    assert 5 <= user.snapshot.solution.min() <= user.snapshot.solution.max() <= 9
    lab.print.trigger()
    assert (folder / "programme.pdf").read_bytes().startswith(b"%PDF")
    user.open("sine-peaks")
    assert {*user.window.workspace.shown()} == {"landscape", "convergence", "chromosomes"}


def test_typed_rows_name_a_mistake_and_are_kept(launch):
    user = launch("heart-rate")
    user.window.running_lab.intake.type_in()
    dialog = shown(user, TypingDialog)
    for speed in "46":
        user.qtbot.keyClick(dialog.table, speed)
        user.qtbot.keyClick(dialog.table.viewport().focusWidget(), Qt.Key.Key_Return)
        user.qtbot.wait(5)
    assert [dialog.table.item(row, 1).text() for row in (0, 1)] == ["4", "6"]
    dialog.table.setCurrentCell(0, 0)
    dialog.paste("\n".join("\t".join(map(str, row)) for row in ROWS).replace("141", "14l"))
    dialog.accept()
    assert "row 4" in dialog.error.text() and dialog.isVisible()
    dialog.table.item(3, 2).setText("141")
    dialog.accept()
    shown(user, TrimDialog).accept()
    user.settle()
    assert user.snapshot.setup.problem.run.heart_rate.tolist() == [row[2] for row in ROWS]


def test_a_plan_over_the_ceiling_is_neither_shown_nor_printed(launch, folder):
    user = launch("programme")
    user.type("problem.slowest", "12")
    assert "No plan under the ceiling" in user.window.status.progress
    assert "km/h throughout crosses it" in user.view("findings").text.toPlainText()
    assert "Best so far" not in [mark.label for mark in user.view("plan").legend.marks]
    user.window.running_lab.print.trigger()
    assert "No plan" in shown(user, QMessageBox).text() and not list(folder.iterdir())


def test_one_action_compares_and_all_of_it_can_be_exported(launch, folder):
    user = launch("heart-rate")
    user.pick("problem.model", "lag")
    user.window.running_lab.compare.trigger()
    arena = user.window.running_lab.arena
    assert not arena.chart_tabs.isVisible()  # nothing to draw yet
    user.wait(lambda: not arena.task)
    assert arena.chart_tabs.isVisible()
    errors = {row[0]: float(row[1]) for row in arena.summary.sheet.rows}
    assert errors["Recommended GA"] == pytest.approx(errors["LM, ten starts"], abs=0.02)
    assert len(errors) == 6 and "the paper's finding" in arena.notes.text()
    arena.exporter.save_all("svg")
    arena.exporter.write("comparison.csv")
    user.wait(lambda: len(list(folder.glob("[!.]*"))) == 3)
    arena.enter([])
    arena.stop()
    user.wait(lambda: not arena.task)
    assert arena.news.text() == "Stopped."
