"""The settings form. A wrong value stays at its field with the reason, and changes nothing."""

from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QMenu,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from engine.errors import SettingError
from engine.problems.base import NumericProblem, Problem
from engine.problems.heart_rate import HeartRateFit
from engine.problems.supervised import Supervised
from engine.settings import Settings
from engine.settings.editing import edited
from engine.wording import shorten
from gui.panels.columns import ask_columns
from gui.panels.editors import (
    Editor,
    Field,
    SwitchEditor,
    TextEditor,
    editor_for,
    tooltip,
)
from gui.panels.outline import Line, outline
from gui.panels.pins import pins, set_pinned
from gui.panels.preview import Preview
from gui.theme import font
from gui.widgets import CheckBox, chain_tabs, outlined, plain_label

_OF_A_TABLE = ("problem.file", "problem.target")
_OF_A_RECORDING = ("problem.file", "problem.readings")
_RESTART_SIGN = "↺"
_LABEL_WIDTH, _INDENT = 132, 10


class Row(QWidget):
    """One line of the form: a label, an editor, and the reason if its value was refused."""

    def __init__(self, line: Line) -> None:
        super().__init__()
        self.editor: Editor | None = editor_for(line.parameter) if line.parameter else None
        self.is_note = not line.parameter and not line.heading
        self.label = plain_label(_label(line), "note" if self.is_note else "", wraps=self.is_note)
        self.error = plain_label(name="error", wraps=True)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 8 if line.heading else 0, 0, 0)
        grid.setSpacing(2)
        grid.setColumnStretch(1, 1)
        grid.addWidget(self.label, 0, 0, 1, 1 if self.editor else 2)
        grid.addWidget(self.error, 1, 0, 1, 2)
        self.error.hide()
        self.label.setIndent(_INDENT if line.nested else 0)
        if line.heading:
            self.label.setFont(font(15, bold=True))
        if self.editor and line.parameter:
            effect = "Changing it starts a new run." if line.restarts else "It acts at once."
            self.setToolTip(tooltip(line.parameter, effect))
            wide = isinstance(self.editor, SwitchEditor | TextEditor) and not line.parameter.shape
            self.label.setVisible(not wide)
            self.label.setFixedWidth(96 if line.heading else _LABEL_WIDTH)
            grid.addWidget(self.editor, 0, 0 if wide else 1, 1, 2 if wide else 1)

    def show_line(self, line: Line, variables: list[str]) -> None:
        if self.editor:
            self.editor.names, self.editor.implied = variables, line.implied
            self.editor.show_value(line.value)
        elif self.is_note:
            self.label.setText(shorten(line.value, 160))

    def show_error(self, error: SettingError | None, reason: str = "") -> None:
        self.error.setText(reason)
        self.error.setVisible(error is not None)
        if self.editor:
            self.editor.mark(error is not None)
            if error and error.position is not None and self.editor.fields:
                self.editor.fields[0].setSelection(error.position, 1)


def _label(line: Line) -> str:
    text = line.heading
    if line.parameter and not text:
        unit = line.parameter.unit
        text = shorten(line.parameter.label, 18)
        if unit.startswith("per") and line.parameter.number is float:
            text += f" {unit}"
        elif unit and not line.nested:
            text += f" ({unit})"
    marked = line.restarts and (line.heading or line.key.startswith("algorithm"))
    return f"{text} {_RESTART_SIGN}" if marked else text


class Form(QScrollArea):
    changed = Signal(object)  # valid edits, by their dotted keys
    refused = Signal(str)  # an edit from outside the form
    laid_out = Signal()
    hovered = Signal(object)  # the settings that a slider is being dragged past, or None
    by_hand_wanted = Signal()
    recording_wanted = Signal(object)  # the path of a new one, or None for the one in use

    def __init__(self, settings: Settings) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.settings = settings
        self.rows: dict[str, Row] = {}
        self._visited: dict[str, Problem] = {}
        self._kinds: dict[str, object] = {}
        self._refused: dict[str, tuple[Any, SettingError]] = {}
        self.setAccessibleName("Settings")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(316)
        self.setWidget(page := QWidget())
        self._column = QVBoxLayout(page)
        self._column.setContentsMargins(10, 0, 6, 4)
        self._column.setSpacing(3)
        self.more = CheckBox("More settings")
        self.more.toggled.connect(self._lay_out)
        self._column.addSpacing(4)
        self.by_hand = outlined("By hand…", "Type the first population and its luck (Ctrl+H)")
        self.by_hand.clicked.connect(self.by_hand_wanted)
        self._column.addLayout(extras := QHBoxLayout())
        extras.addWidget(self.more, stretch=1)
        extras.addWidget(self.by_hand)
        self._column.addStretch()
        self._column.addWidget(
            plain_label(f"{_RESTART_SIGN} starts a new run; the rest act at once", "note")
        )
        self._lay_out()

    @property
    def has_errors(self) -> bool:
        return bool(self._refused)

    def show_settings(self, settings: Settings, afresh: bool = False) -> None:
        """Follow the run. If `afresh`, also forget what was typed and refused."""
        if afresh:
            self._refused.clear()
            for field in self.findChildren(Field):
                field.setModified(False)
        if afresh or settings != self.settings:
            self.settings = settings
            self._lay_out()

    def edit(self, key: str, value: Any) -> None:
        """Take one new value, together with any refused ones that it makes right."""
        if isinstance(self.settings.problem, HeartRateFit) and key in _OF_A_RECORDING:
            self.recording_wanted.emit(value)
            return
        if key.endswith((".kind", ".method")):  # what was typed for the old one goes with it
            table = key.rpartition(".")[0]
            self._refused = {k: v for k, v in self._refused.items() if not k.startswith(table)}
        self._refused.pop(key, None)
        waiting = {other: typed for other, (typed, _) in self._refused.items()}
        if key == "problem.kind":  # a problem that is visited again is as it was left
            self._visited[self.settings.problem.kind] = self.settings.problem
            if visited := self._visited.get(value):
                waiting |= {f"problem.{name}": each for name, each in visited.as_dict().items()}
        try:
            if key in _OF_A_TABLE and isinstance(self.settings.problem, Supervised):
                if edits := ask_columns(self, self.settings, value):
                    self.take(edits)
                return
            if key == "problem.file" and not self._previewed(value):
                return
            if waiting and self._fits(waiting | {key: value}):
                self._refused.clear()
                self.take(waiting | {key: value})
            else:
                self.take({key: value})
        except SettingError as error:
            self._refused[key] = (value, error)
            self._lay_out()

    def try_edit(self, key: str, value: Any) -> bool:
        return self.try_edits({key: value})

    def try_edits(self, edits: dict[str, Any]) -> bool:
        """Take values from elsewhere, or say why not."""
        try:
            self.take(edits)
        except SettingError as error:
            name = error.key.rpartition(".")[2]
            self.refused.emit(f"The {name} {error.reason.replace(', not None', '')}")
            self._lay_out()
            return False
        return True

    def take(self, edits: dict[str, Any]) -> None:
        """Raises SettingError, and changes nothing, if any of the values is wrong."""
        before, self.settings = self.settings, edited(self.settings, edits)
        self._lay_out()
        if self.settings != before or "by_hand" in edits:
            self.changed.emit(edits)

    def hover(self, key: str, value: Any) -> None:
        with suppress(SettingError):
            self.hovered.emit(None if value is None else edited(self.settings, {key: value}))

    def _previewed(self, path: str) -> bool:
        """Show what the file holds, if that is a table, and ask whether to use it."""
        problem = edited(self.settings, {"problem.file": path}).problem
        return not problem.preview()[1] or bool(Preview(self, problem).exec())

    def _fits(self, edits: dict[str, Any]) -> bool:
        try:
            edited(self.settings, edits)
        except SettingError:
            return False
        return True

    def _abandon(self, key: str) -> None:
        self._refused.pop(key, None)
        self._lay_out()

    def _lay_out(self) -> None:
        """Rows that are still wanted stay as they are, so the focus and the scrolling do too."""
        lines = {line.key: line for line in outline(self.settings, self.more.isChecked())}
        for key in list(self.rows):
            if key not in lines or self._kinds[key] != _identity(lines[key]):
                self._refused.pop(key, None)
                row = self.rows.pop(key)
                if row.isAncestorOf(self.focusWidget() or self):
                    self.setFocus()  # or Qt would hand it to the next field, which takes the keys
                self._column.removeWidget(row)
                row.hide()
                row.deleteLater()
        problem = self.settings.problem
        self.by_hand.setVisible(self.settings.encoding.kind != "tree")
        variables = list(problem.ranges()) if isinstance(problem, NumericProblem) else []
        for index, (key, line) in enumerate(lines.items()):
            row = self.rows.get(key) or self._add(line)
            if self._column.indexOf(row) != index:
                self._column.insertWidget(index, row)
            if key in self._refused:
                error = self._refused[key][1]
                row.show_error(error, _sentence(error, line))
            else:
                row.show_error(None)
                row.show_line(line, variables)
        chain_tabs([*(self.rows[key] for key in lines), self.more])
        self.laid_out.emit()

    def _add(self, line: Line) -> Row:
        row = self.rows[line.key] = Row(line)
        self._kinds[line.key] = _identity(line)
        if row.editor:
            row.editor.edited.connect(partial(self.edit, line.key))
            row.editor.hovered.connect(partial(self.hover, line.key))
            row.editor.abandoned.connect(partial(self._abandon, line.key))
            row.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            row.customContextMenuRequested.connect(partial(self._offer_pin, line.key))
        return row

    def _offer_pin(self, key: str, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        action = menu.addAction("Show in presenter mode")
        action.setCheckable(True)
        action.setChecked(key in pins())
        action.toggled.connect(partial(set_pinned, key))
        menu.popup(self.rows[key].mapToGlobal(point))


def _identity(line: Line) -> object:
    """What a row was built for. Two operators may give one key different meanings."""
    each = line.parameter
    return each and (each.label, each.help, each.low, each.blank, each.choices)


def _sentence(error: SettingError, line: Line) -> str:
    """The reason, led by the name of the field that it is about."""
    name, reason = error.key.rpartition(".")[2], error.reason
    if error.position is not None:
        name, reason = reason.split(" ", 1)
    elif error.key.startswith("problem.variables"):
        name = f"The range of {line.key.rpartition('.')[2]}"
        if error.key == "problem.variables":  # its reason speaks of TOML
            reason = "needs two numbers, such as -0.5, 1000 or 2pi."
    elif error.key == line.key and line.parameter:
        name = line.parameter.label
    return f"{name[0].upper()}{name[1:]} {reason.replace(', not None', '')}"
