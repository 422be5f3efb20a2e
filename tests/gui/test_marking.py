import shutil
from pathlib import Path
from threading import Event

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QDialog

from engine.analysis.verification import verify
from engine.files.saved_run import open_run
from gui.marking import MarkingDialog
from gui.panels.trust import TrustDialog
from tests.engine.test_marking import hand_in, run, with_code


@pytest.fixture
def dialog(user):
    dialog = MarkingDialog(user.window)
    dialog.show()
    return dialog


def column(user, dialog, place):
    user.wait(lambda: not dialog.task)
    return [row[place] for row in dialog.table.texts()]


def test_a_dropped_zip_is_marked_saved_and_opened(user, dialog, tmp_path, folder, qtbot, qapp):
    hand_in(tmp_path / "class/a/run.evo", run(), "<b>A</b>")
    hand_in(tmp_path / "class/b/report.html", run(), "B")
    (tmp_path / "class/c").mkdir()
    data = QMimeData()
    packed = shutil.make_archive(tmp_path / "all", "zip", tmp_path / "class")
    data.setUrls([QUrl.fromLocalFile(packed)])
    left, plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    dialog.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, left, plain))
    assert column(user, dialog, 1) == ["<b>A</b>", "B", ""]
    assert column(user, dialog, 7) == ["b/report.html", "a/run.evo", ""]
    assert dialog.news.text() == "3 hand-ins: 2 identical, 1 cannot check. 2 have duplicates."
    assert dialog.width() <= 1280
    assert dialog.height() <= 720 - 40
    dialog.save.click()
    user.wait(lambda: dialog.news.text() == "Saved marks.csv.")
    assert (folder / "marks.csv").read_text().splitlines()[3].startswith("c,,,,,,cannot check,")

    dialog.table.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    place = dialog.table.visualRect(dialog.table.model().index(0, 0)).center()
    with qtbot.waitSignal(dialog.opened) as signal:
        qtbot.mouseClick(dialog.table.viewport(), left, pos=place)
        qtbot.mouseDClick(dialog.table.viewport(), left, pos=place)
    assert "same run as a/run.evo" in dialog.reason.toPlainText()
    assert "Population: 6" in dialog.settings.toPlainText()
    dialog.mark([tmp_path / "class/c"])
    assert column(user, dialog, 6) == ["cannot check"]
    assert open_run(path := Path(signal.args[0])).cover.author == "B"
    dialog.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not path.exists()


def test_code_waits_until_it_has_been_read(user, dialog, tmp_path, monkeypatch):
    for name in "ab":
        with_code(tmp_path / "class" / f"{name}.evo", f"def fitness(x): return x  # marking {name}")
    dialog.mark([tmp_path / "class"])
    assert column(user, dialog, 6) == ["cannot check", "cannot check"]
    for answer, verdict in (("Rejected", "cannot check"), ("Accepted", "mismatch")):
        monkeypatch.setattr(TrustDialog, "exec", lambda _, x=answer: QDialog.DialogCode[x])
        dialog.read.click()
        assert column(user, dialog, 6) == [verdict, "cannot check"]


def test_stop_keeps_the_rows_and_the_slow_one_goes_last(user, dialog, tmp_path, monkeypatch):
    is_quick, has_begun = Event(), Event()

    def slowly(timeline, progress):
        while timeline.cover.author == "b" and not is_quick.wait(0.005):
            has_begun.set()
            progress(0)
        return verify(timeline, progress)

    monkeypatch.setattr("engine.marking.marker.verify", slowly)
    for seed, name in enumerate("abc"):
        hand_in(tmp_path / "class" / f"{name}.evo", run(seed), name)
    dialog.mark([tmp_path / "class"])
    user.wait(lambda: has_begun.is_set() and dialog.table.texts())
    dialog.stopper.click()
    assert column(user, dialog, 1) == ["a"]
    assert dialog.news.text().startswith("Stopped, with 2 of 3 unchecked.")
    is_quick.set()
    dialog.resumer.click()
    assert column(user, dialog, 1) == ["a", "c", "b"]
