"""Presenter mode: the whole screen, large type, and only the settings that were pinned."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QWidget

from engine.problems.base import NumericProblem
from gui.controls import PACES
from gui.panels.editors import Editor, SwitchEditor, editor_for
from gui.panels.form import Form
from gui.panels.outline import Line, outline
from gui.panels.pins import pins
from gui.widgets import Slider, plain_label


class Presenter(QWidget):
    """The bar of pinned settings. Showing it hides the window's other furniture."""

    zoomed = Signal(float)

    def __init__(self, window: QWidget, form: Form, speed: Slider) -> None:
        super().__init__()
        self.hide()
        self.furniture: Sequence[QWidget] = ()
        self.editors: dict[str, Editor] = {}
        self._window, self._form = window, form
        self._state = window.windowState()
        self._zoom = 1.0
        self._built: list[object] = []
        self.action = QAction("&Presenter mode", window, checkable=True)
        self.action.setShortcut(QKeySequence("F5"))
        self.action.toggled.connect(self._present)
        self._escape = QAction(window, enabled=False)
        self._escape.setShortcut(QKeySequence("Esc"))
        self._escape.triggered.connect(self.action.toggle)
        window.addAction(self._escape)

        own_speed = Slider("Speed", len(PACES) - 1)
        own_speed.setValue(speed.value())
        own_speed.setMaximumWidth(160)
        own_speed.valueChanged.connect(speed.setValue)
        speed.valueChanged.connect(own_speed.setValue)
        self._pinned = QWidget()
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(10, 4, 6, 0)
        self._row.addWidget(self._pinned, stretch=6)
        self._row.addWidget(plain_label("Speed"))
        self._row.addWidget(own_speed, stretch=1)
        self._row.addWidget(plain_label("  Esc leaves", "note"))
        form.laid_out.connect(self._follow)

    def _present(self, on: bool) -> None:
        window = self._window
        window.setFocus()  # or hiding the form would pass the keys on to some field
        if on:
            self._state = window.windowState()
        window.setWindowState(self._state | Qt.WindowState.WindowFullScreen if on else self._state)
        for each in self.furniture:
            each.setVisible(not on)
        self._escape.setEnabled(on)
        self._zoom = min(2, max(1.3, window.screen().size().height() / 620)) if on else 1
        self.setVisible(on)
        self._follow()
        self.zoomed.emit(self._zoom)

    def _follow(self) -> None:
        if self.isHidden():
            return
        settings, keys = self._form.settings, pins()
        lines = [line for line in outline(settings, True) if line.key in keys and line.parameter]
        if (wanted := [self._zoom, *map(_name, lines)]) != self._built:
            self._built = wanted
            self._build(lines)
        problem = settings.problem
        for line in lines:
            editor = self.editors[line.key]
            editor.names = list(problem.ranges()) if isinstance(problem, NumericProblem) else []
            editor.implied = line.implied
            editor.show_value(line.value)

    def _build(self, lines: list[Line]) -> None:
        old, self._pinned = self._pinned, QWidget()
        self._row.replaceWidget(old, self._pinned)
        old.hide()
        old.deleteLater()
        grid = QGridLayout(self._pinned)
        grid.setContentsMargins(0, 0, 18, 0)
        grid.setHorizontalSpacing(12)
        self.editors = {}
        for index, line in enumerate(lines):
            assert line.parameter
            editor = self.editors[line.key] = editor_for(line.parameter)
            editor.edited.connect(partial(self._form.try_edit, line.key))
            editor.hovered.connect(partial(self._form.hover, line.key))
            editor.abandoned.connect(self._follow)
            for field in editor.fields:
                if editor.findChild(Slider):
                    field.setFixedWidth(round(74 * self._zoom))
            row, column = divmod(2 * index, 4)  # two to a row, each with its label
            if not isinstance(editor, SwitchEditor):
                grid.addWidget(plain_label(_name(line)), row, column)
            grid.addWidget(editor, row, column + 1)
            grid.setColumnStretch(column + 1, 1)


def _name(line: Line) -> str:
    """With its operator, since there is no heading here: "Mutation rate"."""
    assert line.parameter
    slot = line.key.split(".")[1]
    return f"{slot} {line.parameter.label}".capitalize() if line.nested else line.parameter.label
