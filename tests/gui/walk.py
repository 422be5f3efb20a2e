"""A seeded random walk over the real window's actions. For a long one, with its use of memory:

python -m tests.gui.walk SEED STEPS
"""

import faulthandler
import gc
import random
import sys
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from PySide6.QtCore import QEvent, QPoint, QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QProgressDialog,
    QTabBar,
)

from engine.files.examples import examples
from engine.files.sources import open_document
from gui.application import application
from gui.views.base import View
from gui.window import Window

TYPED = ("0", "1", "2", "3", "7", "20", "60", "0,3", "0.05", "-1", "", "x", "x^2 + y", "1/x", "1*0")
# These would end the walk, wait for a person, or take minutes.
AVOIDED = ("Quit", "About", "Full screen", "Presenter", "paper's ten", "GA against LM")


class Walk:
    def __init__(self, window, seed, folder):
        self.window, self.luck, self.folder = window, random.Random(seed), folder
        self.done, self.slowest = [], (0, "")

    def answering(self):
        """Whatever would wait for a person is answered at once."""
        luck, folder = self.luck, self.folder

        def any_file(*_):
            return str(luck.choice([*sorted(folder.glob("[!.]*")), folder / "gone.evo"])), ""

        stack = ExitStack()
        for owner, name, answer in (
            (
                QFileDialog,
                "getSaveFileName",
                lambda _, __, x, ___: (str(folder / Path(x).name), ""),
            ),
            (QFileDialog, "getExistingDirectory", lambda *_: str(folder)),
            (QFileDialog, "getOpenFileName", any_file),
            (QFileDialog, "getOpenFileNames", lambda *_: ([], "")),
            (QInputDialog, "getText", lambda *_, **__: ("<b>&name", True)),
            (QInputDialog, "getInt", lambda *_: (luck.randrange(9), True)),
            (QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Yes),
            (QDialog, "exec", lambda dialog: self.fiddle(dialog)),
        ):
            stack.enter_context(patch.object(owner, name, answer))
        return stack

    def fiddle(self, dialog):
        buttons = [each for each in dialog.findChildren(QAbstractButton) if each.isEnabled()]
        for button in self.luck.sample(buttons, min(3, len(buttons))):
            button.click()
        return dialog.result()

    def step(self):
        moves = {
            self.menu: 8,
            self.run: 3,
            self.button: 3,
            self.choose: 4,
            self.type: 3,
            self.click: 2,
            self.example: 0.7,
            self.seek: 1,
            self.tab: 1,
            self.dismiss: 3,
        }
        (move,) = self.luck.choices([*moves], [*moves.values()])
        began = time.perf_counter()
        self.done.append(f"{move.__name__} {move()}")
        QTest.qWait(self.luck.choice((0, 0, 1, 15)))
        self.slowest = max(self.slowest, (time.perf_counter() - began, self.done[-1]))
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def some(self, kind):
        holder = QApplication.activeModalWidget() or self.window
        found = [
            each for each in holder.findChildren(kind) if each.isVisible() and each.isEnabled()
        ]
        return self.luck.choice(found) if found else None

    def menu(self):
        if QApplication.activeModalWidget():
            return self.dismiss()
        action = self.luck.choice(self.window.menuBar().actions())
        while action.isEnabled() and isinstance(menu := action.menu(), QMenu):
            menu.aboutToShow.emit()
            if not (entries := [x for x in menu.actions() if x.isVisible() and x.text()]):
                return ""
            action = self.luck.choice(entries)
        text = action.text().replace("&", "")
        if not any(word in text for word in AVOIDED):
            action.trigger()
        return text

    def run(self):
        self.window.controls.run.trigger()

    def button(self):
        button = self.some(QAbstractButton)
        text = button and button.text()
        has_menu = button and getattr(button, "menu", lambda: None)()
        if button and not has_menu and not any(word in text for word in AVOIDED):
            button.click()
        return text

    def choose(self):
        if not ((box := self.some(QComboBox)) and box.count()):
            return ""
        index, name = self.luck.randrange(box.count()), box.accessibleName()
        text = box.itemText(index)
        box.setCurrentIndex(index)
        box.activated.emit(index)
        return f"{name}: {text}"

    def type(self):
        if not (field := self.some(QLineEdit)):
            return ""
        text, name = self.luck.choice(TYPED), field.accessibleName()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        return f"{name}: {text}"

    def click(self):
        if not (view := self.some(View)):
            return ""
        point = QPoint(self.luck.randrange(view.width()), self.luck.randrange(view.height()))
        target = view.childAt(point) or view
        if not isinstance(target, QComboBox):
            QTest.mouseClick(target, Qt.MouseButton.LeftButton, pos=target.mapFrom(view, point))
        return view.name

    def example(self):
        self.window.documents.open(name := self.luck.choice([*examples()]))
        return name

    def seek(self):
        self.window.seek(self.luck.randrange(30))

    def tab(self):
        if bar := self.some(QTabBar):
            shown = [index for index in range(bar.count()) if bar.isTabVisible(index)]
            bar.setCurrentIndex(self.luck.choice(shown or [0]))
            return bar.tabText(bar.currentIndex())
        return ""

    def dismiss(self):
        if isinstance(dialog := QApplication.activeModalWidget(), QProgressDialog):
            dialog.cancel()
        elif dialog := dialog or self.some(QDialog):
            dialog.reject()
        return type(dialog).__name__

    def settle(self, seconds=30):
        """Whether the engine has answered all that it was asked."""
        window, deadline = self.window, time.monotonic() + seconds
        window.engine.ask(lambda session: None)
        while window.frame.commands < window.engine.commands and time.monotonic() < deadline:
            QTest.qWait(5)
        return window.frame.commands == window.engine.commands


def megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 // 10**6


def long_walk(seed, steps, folder):
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder / ".user"))
    faults, window = Counter(), Window(open_document("sine-peaks"), "sine-peaks")
    walk = Walk(window, seed, folder)

    def note(kind, error, trace):
        faults[repr(error)] += 1
        if faults[repr(error)] == 1:
            print("After:", *walk.done[-8:], sep="\n  ")
            sys.__excepthook__(kind, error, trace)

    sys.excepthook = note
    window.show()
    window.settled_frame()
    with walk.answering():
        for number in range(1, steps + 1):
            faulthandler.dump_traceback_later(25, exit=True)  # which shows where it hangs
            walk.step()
            if not number % 50:
                gc.collect()
            if not number % 500:
                assert walk.settle(), walk.done[-20:]
                widgets = len(QApplication.allWidgets())
                print(f"{number}: {megabytes()} MB, {widgets} widgets", walk.slowest, flush=True)
                walk.slowest = (0, "")
        window.close()
    print(f"{faults.total()} exceptions")


if __name__ == "__main__":
    gc.disable()  # as the application does
    application("-platform", "offscreen")
    with TemporaryDirectory() as place, patch("gui.recovery._home", lambda: Path(place, ".kept")):
        long_walk(*map(int, sys.argv[1:]), Path(place))
