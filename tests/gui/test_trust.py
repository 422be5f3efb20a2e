import pytest
from PySide6.QtCore import Qt, QTimer

from engine.trust import is_trusted
from gui.panels.trust import TrustDialog, ask_trust

CODE = "# <b>bold</b>\ndef fitness(x):\n\treturn x"


@pytest.fixture
def answer(qapp, monkeypatch):
    monkeypatch.setattr("engine.trust._trusted", set())
    monkeypatch.setattr("engine.trust._trusts_everything", False)

    def ask(act):
        QTimer.singleShot(0, lambda: act(qapp.activeModalWidget()))
        return ask_trust(None, "mine.py", CODE)

    return ask


def test_yes_trusts_that_code_alone(answer):
    assert answer(lambda dialog: dialog.agree.click())
    assert is_trusted(CODE)
    assert not is_trusted(CODE + " + 1")


@pytest.mark.parametrize("key", [Qt.Key.Key_Return, Qt.Key.Key_Space, Qt.Key.Key_Escape])
def test_a_stray_key_says_no(answer, qtbot, key):
    assert not answer(lambda dialog: qtbot.keyClick(dialog.focusWidget(), key))
    assert not is_trusted(CODE)


def test_all_the_code_is_shown_and_nothing_can_hide(qtbot):
    qtbot.addWidget(dialog := TrustDialog(None, "mine.py", CODE + " # \u202e\u2028\rimport os\n"))
    assert dialog.listing.toPlainText() == CODE + " # \\u202e\\u2028\nimport os"
    assert dialog.listing.isReadOnly()
