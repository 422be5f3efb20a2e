import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QMessageBox

from engine.files.sources import open_document
from engine.settings.differences import change_notes
from gui.theme import DARK
from main import main
from tests.helpers import assert_same_log, finished

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def shown_docks(user):
    return {name for name, dock in user.window.workspace.docks.items() if not dock.isHidden()}


def test_it_opens_calm_on_generation_0_with_readable_digits(user):
    assert (user.snapshot.number, user.window.frame.playing) == (0, False)
    assert shown_docks(user) == {"landscape", "convergence", "chromosomes"}
    assert user.view("chromosomes").table().shows_digits
    assert not user.window.form.verticalScrollBar().isVisible()
    assert not user.view("diversity").ready  # a hidden view has done no work


def test_space_runs_and_pauses_and_the_arrow_steps(user):
    user.press(Key.Key_Space)
    user.wait(lambda: user.snapshot.number >= 2)
    assert user.window.controls.run.text() == "Pause"
    user.press(Key.Key_Space)
    paused_at = user.snapshot.number
    user.qtbot.wait(300)
    user.press(Key.Key_Right)
    assert user.snapshot.number == paused_at + 1


@pytest.mark.parametrize("source", ["sine-peaks-elite", "noisy", "onemax"])
def test_the_window_and_the_command_line_write_the_same_log(launch, folder, tmp_path, source):
    user = launch(source)
    user.type("seed", "7")
    user.step(3)
    user.run_to_the_end()
    user.press(Key.Key_L, CONTROL)
    user.wait((folder / "log.csv").exists)
    main(["run", source, "--seed", "7", "--out", str(tmp_path / "headless")])
    assert (folder / "log.csv").read_bytes() == (tmp_path / "headless/log.csv").read_bytes()


def test_a_change_while_running_is_marked_and_the_saved_settings_repeat_it(user, folder):
    user.press(Key.Key_Space)
    user.wait(lambda: user.snapshot.number >= 1)
    user.type("algorithm.mutation.rate", "0,2")
    assert user.window.frame.playing
    user.run_to_the_end()
    assert list(change_notes(user.snapshot.settings).values()) == ["mutation rate 0.03 → 0.2"]
    watched = user.snapshot.log
    user.press(Key.Key_T, CONTROL)
    user.open(folder / "settings.toml")
    assert user.window.form.settings.algorithm.mutation.rate == 0.03
    user.run_to_the_end()
    assert_same_log(user.snapshot.log, watched)
    assert user.window.form.settings.algorithm.mutation.rate == 0.2


def test_run_on_a_finished_run_extends_it(launch):
    user = launch("onemax")
    user.run_to_the_end()
    reached = user.snapshot.number
    user.run_to_the_end()
    assert user.snapshot.number == reached + 500
    assert_same_log(user.snapshot.log, finished(user.snapshot.settings).log())


def test_reset_repeats_the_run_and_a_new_seed_does_not(user):
    founders = user.snapshot.genes.tolist()
    user.step(3)
    user.press(Key.Key_R, CONTROL)
    assert (user.snapshot.number, user.snapshot.genes.tolist()) == (0, founders)
    user.press(Key.Key_N, CONTROL)
    assert user.window.controls.seed.fields[0].text() == str(user.snapshot.settings.seed)
    assert user.snapshot.genes.tolist() != founders or user.snapshot.settings.seed == 66


def test_a_replaced_run_can_be_brought_back_and_go_on(user):
    user.step(5)
    user.window.documents.examples.actions()[4].trigger()
    user.settle()
    assert user.snapshot.settings.problem.kind == "onemax"
    user.press(Key.Key_Z, CONTROL)
    assert user.snapshot.number == 5
    assert "problem.expression" in user.window.form.rows
    user.run_to_the_end()
    assert_same_log(user.snapshot.log, finished(open_document("sine-peaks")).log())


def test_a_bad_file_is_explained_and_the_run_stays(user, tmp_path):
    user.step(2)
    (tmp_path / "<b>.toml").write_text("problem = 'onemax'\n[algorithm]\npopulaton = 3")
    user.open(tmp_path / "<b>.toml")
    box = user.window.findChild(QMessageBox)
    assert box.text().startswith("In <b>.toml, algorithm.populaton")
    assert box.textFormat() == Qt.TextFormat.PlainText
    assert user.snapshot.number == 2


def test_a_dropped_file_opens_and_is_remembered(user, tmp_path):
    (tmp_path / "a & b.toml").write_text('[problem]\nkind = "ackley"')
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "a & b.toml")])
    plain = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *plain))
    user.settle()
    assert user.snapshot.settings.problem.kind == "ackley"
    assert user.window.documents.recent_files.actions()[0].text().endswith("a && b.toml")


def test_docks_and_theme_are_remembered_and_one_action_restores_the_docks(launch):
    first = launch()
    first.press(Key.Key_1, CONTROL)
    first.press(Key.Key_4, CONTROL)
    first.window.appearance.choose("dark")
    first.window.close()
    second = launch()
    assert shown_docks(second) == {"convergence", "chromosomes", "diversity"}
    assert second.view("convergence").theme == DARK
    second.press(Key.Key_0, CONTROL)
    assert shown_docks(second) == {"landscape", "convergence", "chromosomes"}


def test_flat_out_loses_frames_but_no_generation_and_closes_while_busy(user):
    frames = []
    user.window.engine.frame_ready.connect(frames.append)
    user.type("stop.generations", "")
    user.flat_out()
    user.press(Key.Key_Space)
    user.wait(lambda: user.snapshot.number > 5000)
    assert user.window.close()
    assert len(frames) < user.snapshot.number / 10
    assert user.snapshot.log["generation"].tolist() == list(range(user.snapshot.number + 1))
