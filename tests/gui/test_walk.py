from PySide6.QtCore import QLocale

from gui.panels.editors import NumberEditor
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
