import sys
from functools import partial

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QMessageBox

from engine.files.sources import open_source
from gui.application import _report
from gui.panels.editors import NumberEditor
from gui.views.landscape import Landscape
from tests.gui.walk import Walk


def test_a_random_walk_meets_no_exception_and_closes_while_busy(user, folder):
    walk = Walk(user.window, 1, folder)
    with walk.answering():  # pytest-qt fails the test on any exception in a slot
        for _ in range(150):
            walk.step()
        assert walk.settle()
        user.flat_out()
        user.window.controls.run.trigger()
        assert user.window.close()


def test_every_field_takes_a_decimal_comma_in_a_locale_that_has_one(launch):
    QLocale.setDefault(QLocale("de_DE"))
    try:
        user = launch("programme")
        user.window.form.more.setChecked(True)
        fields = [
            (key, row.editor)
            for key, row in user.window.form.rows.items()
            if isinstance(row.editor, NumberEditor) and row.editor.parameter.number is float
        ]
        assert len(fields) > 10
        for key, editor in fields:
            value = {"problem.rest": 65.5, "problem.fastest": 9.5}.get(key, 0.75)
            value += 0.1 * (key in ("problem.zone_to", "problem.ceiling"))
            user.type(key, str(value).replace(".", ","))
            assert editor.typed_value() == value and not user.error(key), key
        assert user.snapshot.setup.problem.rest == 65.5
    finally:
        QLocale.setDefault(QLocale.c())


def test_a_fault_while_painting_shows_a_dialog_and_leaves_the_run_savable(
    user, folder, monkeypatch
):
    user.step(3)
    monkeypatch.setattr(sys, "excepthook", partial(_report, user.window))
    monkeypatch.setattr(sys, "__excepthook__", lambda *_: None)
    with monkeypatch.context() as broken:
        broken.setattr(Landscape, "draw", lambda *_: 1 / 0)
        user.step()
        user.wait(lambda: user.window.findChild(QMessageBox, "fault"))
    (box,) = user.window.findChildren(QMessageBox)
    assert "ZeroDivisionError" in box.detailedText()
    box.accept()
    user.window.save()
    user.wait((folder / "run.evo").exists)
    assert open_source(str(folder / "run.evo")).head.number == 4
