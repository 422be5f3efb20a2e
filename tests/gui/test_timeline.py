from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QInputDialog, QMessageBox

from engine.analysis.verification import Verdict, verify
from engine.files.saved_run import open_run
from gui.task import Task
from tests.helpers import assert_same_log

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def branched(user):
    user.run_to_the_end()
    user.window.seek(10)
    user.settle()
    user.type("algorithm.mutation.rate", "0.3")
    user.run_to_the_end()
    return user.window.frame.timeline.branches


def legend(user):
    return [mark.label for mark in user.view("convergence").legend.marks]


def test_a_click_on_the_timeline_takes_every_view_there(user):
    user.step(5)
    fifth = user.snapshot.genes.tolist()
    user.step(5)
    bar = user.window.time_bar.scrubber
    user.qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=QPoint(bar.width() // 2, 8))
    user.settle()
    for name in user.window.workspace.shown():
        assert user.view(name).frame.snapshot.genes.tolist() == fifth
    assert user.window.status.progress.startswith("Generation 5 of 10")
    user.press(Key.Key_End)
    assert user.snapshot.number == 10


def test_a_change_in_the_past_starts_a_branch_and_the_legend_says_how(user):
    original, branch = (each.snapshot for each in branched(user))
    assert_same_log(original.log[:11], branch.log[:11])
    assert original.log["diversity"][11:].mean() < branch.log["diversity"][11:].mean()
    assert legend(user)[-2:] == ["Run A", "Branch B: after 10, mutation rate 0.3, not 0.03"]
    user.press(Key.Key_B)
    assert user.window.form.settings.algorithm.mutation.rate == 0.03


def test_a_branch_is_renamed_deleted_and_brought_back(user, monkeypatch):
    branched(user)
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("<b>wild</b>", True))
    user.press(Key.Key_F2)
    assert legend(user)[-1].startswith("<b>wild</b> (B)")
    user.window.branches.delete.trigger()
    user.settle()
    assert [each.letter for each in user.window.frame.timeline.branches] == ["A"]
    user.step(2)
    user.press(Key.Key_Z, CONTROL)
    original, restored = user.window.frame.timeline.branches
    assert (original.snapshot.number, restored.name) == (102, "<b>wild</b>")


def test_a_pinned_run_stays_beside_the_next(user):
    user.run_to_the_end()
    user.press(Key.Key_K, CONTROL)
    user.type("seed", "5")
    assert legend(user)[-2:] == ["Run A", "Run B: seed 5, not 66"]


def test_a_saved_run_opens_with_its_branches_and_verifies(launch, folder):
    first = launch()
    saved = branched(first)
    first.press(Key.Key_S, CONTROL)
    first.wait(lambda: "Saved" in first.window.status.message)
    assert verify(open_run(folder / "run.evo")).verdict == Verdict.IDENTICAL
    second = launch("onemax")
    second.open(folder / "run.evo")
    for ours, theirs in zip(second.window.frame.timeline.branches, saved, strict=True):
        assert_same_log(ours.snapshot.log, theirs.snapshot.log)
    assert second.window.form.settings.algorithm.mutation.rate == 0.3


def test_a_file_that_is_cut_short_is_explained_and_the_run_stays(user, tmp_path):
    user.step(2)
    (tmp_path / "half.evo").write_bytes(b"PK\x03\x04")
    user.open(tmp_path / "half.evo")
    assert "cut short" in user.window.findChild(QMessageBox).text()
    assert user.snapshot.number == 2


def autosaved(launch):
    user = launch()
    user.step(7)
    user.window.recovery.timer.start(0)
    user.wait(lambda: not user.window.findChild(Task) and user.window.recovery.timer.interval() > 0)
    return user


def test_after_a_crash_the_next_launch_offers_the_run(launch):
    crashed = autosaved(launch)
    assert launch().window.recovery.isHidden()  # the first is still alive
    crashed.window.recovery._lock.unlock()  # as the end of its process would
    user = launch("onemax")
    assert user.window.recovery.isVisible()
    user.window.recovery.restore.click()
    user.wait(lambda: user.snapshot.number == 7)
    assert_same_log(user.snapshot.log, crashed.snapshot.log)


def test_an_offer_that_fails_to_open_is_kept(launch, tmp_path):
    autosaved(launch).window.recovery._lock.unlock()
    (copy,) = tmp_path.glob("recovery/*/last.evo")
    copy.write_bytes(b"PK")
    user = launch()
    user.window.recovery.restore.click()
    user.wait(lambda: user.window.findChild(QMessageBox))
    user.window.close()
    assert copy.exists()


def test_after_a_proper_close_there_is_no_banner_but_the_run_can_be_reopened(launch):
    first = autosaved(launch)
    first.step()
    first.window.close()
    user = launch("onemax")
    assert user.window.recovery.isHidden()
    user.window.recovery.reopen.trigger()
    user.wait(lambda: user.snapshot.number == 8)
