import gc
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QSettings, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from engine.files.sources import open_document
from gui.application import application
from gui.controls import PACES
from gui.task import Task
from gui.window import Window


class Driver:
    """Works the real window as a user would."""

    def __init__(self, qtbot, source):
        self.qtbot = qtbot
        self.window = Window(open_document(source), source)
        self.window.resize(1280, 720)
        with qtbot.waitActive(self.window):
            self.window.show()
        self.settle()

    @property
    def snapshot(self):
        return self.window.frame.snapshot

    def view(self, name):
        return self.window.workspace.views[name]

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=20_000)

    def settle(self):
        """Wait until the window shows the outcome of all that was asked."""
        window = self.window
        self.wait(lambda: window.frame and window.frame.commands == window.engine.commands)
        self.qtbot.wait(1)

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        if not QApplication.activeWindow():  # with no window manager, a dialog leaves none active
            with self.qtbot.waitActive(self.window):
                self.window.activateWindow()
        self.qtbot.keyClick(self.window.windowHandle(), key, modifier)
        self.settle()

    def step(self, count=1):
        for _ in range(count):
            self.window.controls.step.trigger()
        self.settle()

    def flat_out(self):
        self.window.controls.speed.setValue(len(PACES) - 1)

    def run_to_the_end(self):
        self.flat_out()
        if not self.window.frame.playing:
            self.press(Qt.Key.Key_Space)
        self.wait(lambda: self.snapshot.stop_reason)

    def type(self, key, text, field=0):
        editor = self.window.form.rows[key].editor if key != "seed" else self.window.controls.seed
        editor.fields[field].setFocus()
        editor.fields[field].selectAll()
        self.qtbot.keyClick(editor.fields[field], Qt.Key.Key_Delete)
        self.qtbot.keyClicks(editor.fields[field], text)
        self.press(Qt.Key.Key_Return)

    def pick(self, key, choice):
        box = self.window.form.rows[key].editor.box
        box.setCurrentIndex(box.findData(choice))
        self.settle()

    def error(self, key):
        label = self.window.form.rows[key].error
        return label.text() if label.isVisible() else ""

    def open(self, source):
        self.window.documents.open(str(source))
        self.wait(lambda: not self.window.documents.findChild(Task))
        self.settle()


@pytest.fixture(scope="session")
def qapp():
    return application()


@pytest.fixture
def launch(qtbot, qapp, tmp_path, monkeypatch):
    monkeypatch.setattr("gui.recovery._home", lambda: tmp_path / "recovery")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "user"))
    drivers = []

    def start(source="sine-peaks"):
        drivers.append(Driver(qtbot, source))
        return drivers[-1]

    gc.disable()  # as the application does
    yield start
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Yes)  # to quit
    for driver in drivers:
        driver.window.close()
        driver.window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.unfreeze()
    gc.collect()
    gc.enable()


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Where the user says to save, under the name that was offered."""
    chosen = tmp_path / "hand in"
    chosen.mkdir()

    def save_as(parent, caption, offered, kinds):
        return str(chosen / Path(offered).name), kinds

    monkeypatch.setattr(QFileDialog, "getSaveFileName", save_as)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(chosen))
    return chosen
