"""The rows that say which settings are varied, and over what."""

import re
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from engine.errors import SettingError
from engine.experiments.axes import axis_for
from engine.parameters import Parameter
from engine.settings import Settings
from engine.settings.editing import carried_over
from engine.settings.naming import declared, describe
from engine.wording import shorten
from gui.panels.editors import Field, read_number, write_number
from gui.panels.outline import Line, outline
from gui.widgets import ComboBox, beside, menu_button, plain_label, reachable, tool_button

_SCALES = ("List", "Linear", "Log")
_CHANCES = {"rate": [0.001, 0.003, 0.01, 0.03, 0.1, 0.3], "probability": [0, 0.25, 0.5, 0.75, 1]}
_OWN = ("formula", "python")  # problems that mean nothing until they are filled in


def variable_lines(settings: Settings) -> dict[str, Line]:
    """The lines of the form that can be varied."""
    return {
        line.key: line
        for line in outline(settings, everything=True)
        if (each := line.parameter)
        and (each.number or each.choices or each.type is bool)
        and line.key != "stop.seconds"
    }


def read_list(text: str, whole: bool) -> list[Any]:
    """Numbers as people list them: 10,20,50 or 0.1, 0.5 or 0,1; 0,5 or 1,000 2,000."""
    parts = [part for part in re.split(r"\s*;\s*|,?\s+|,$", text.strip()) if part]
    thousands = r"\d+(,0\d\d)+" if len(parts) == 1 else r"\d+(,\d{3})+"
    one_number = thousands if whole else r"[-−]?\d+,\d+"
    pieces = ([part] if re.fullmatch(one_number, part) else part.split(",") for part in parts)
    return [read_number(piece, whole) for each in pieces for piece in each if piece]


class VariedRow(QWidget):
    """Until it is edited, it stands for what it was given, whatever that is."""

    changed = Signal()
    removed = Signal()

    def __init__(self, key: str, given: Any, settings: Settings) -> None:
        super().__init__()
        self.key, self.given, self._settings = key, given, settings
        self.parameter = declared(key)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 2, 0, 4)
        self.column.setSpacing(2)
        self.mistake = ""
        self.remover = reachable(tool_button("×", "Do not vary it"))
        self.remover.setObjectName("sign")
        self.remover.setAccessibleName(f"Do not vary {self.parameter.label}")
        self.remover.clicked.connect(self.removed)
        self.label = plain_label(shorten(self.parameter.label, 26))
        self.note = plain_label(name="note", wraps=True)
        self.build()
        self.column.addWidget(self.note)
        self._show_note()

    def build(self) -> None:
        self.column.addWidget(beside(self.label, self.remover, stretching=self.label))

    def follow(self, settings: Settings) -> None:
        self._settings = settings

    def wants_note(self) -> bool:
        return True

    def take(self, given: Any) -> None:
        self.given = given
        self._show_note()
        self.changed.emit()

    def _show_note(self) -> None:
        try:
            texts = axis_for(self.key, self.given).texts
        except SettingError:  # the plan says why
            texts = []
        caveat = ". Each has its own operators; to keep yours, add variants." * (
            self.key == "algorithm.method"
        )
        self.note.setText(shorten("; ".join(texts), 160) + caveat)
        self.note.setVisible(bool(texts) and self.wants_note())


class NumbersRow(VariedRow):
    def build(self) -> None:
        name = self.parameter.label
        self.scale = ComboBox(f"{name}: how its values are given")
        self.scale.addItems(_SCALES)
        self.values = Field(f"{name}: values", takes_spaces=True)
        self.low, self.high, self.steps = (Field(f"{name}: {x}") for x in ("from", "to", "steps"))
        self._range = beside(
            self.low,
            plain_label("to"),
            self.high,
            plain_label("in"),
            self.steps,
            plain_label("steps"),
        )
        self.steps.setFixedWidth(36)
        self.column.addWidget(beside(self.label, self.scale, self.remover, stretching=self.label))
        self.column.addWidget(self.values)
        self.column.addWidget(self._range)
        given, numbers = self.given, axis_for(self.key, self.given).values
        self.values.show_text(", ".join(map(write_number, numbers[:100])))
        self._fill_range(
            numbers, given.get("steps", 5) if isinstance(given, dict) else len(numbers)
        )
        if isinstance(given, dict):
            self.scale.setCurrentIndex(1 + (str(given.get("scale", "linear")).lower() != "linear"))
        self._show_fields()
        self.scale.activated.connect(self._on_scale_chosen)
        for field in (self.values, self.low, self.high, self.steps):
            field.committed.connect(self._read)

    def wants_note(self) -> bool:
        return isinstance(self.given, dict)

    def _fill_range(self, numbers: list[Any], steps: int) -> None:
        ends = (numbers[0], numbers[-1], max(2, steps))
        for field, value in zip((self.low, self.high, self.steps), ends, strict=True):
            field.show_text(write_number(value))

    def _show_fields(self) -> None:
        self.values.setVisible(not self.scale.currentIndex())
        self._range.setVisible(bool(self.scale.currentIndex()))

    def _on_scale_chosen(self) -> None:
        if isinstance(self.given, list) and self.given:
            self._fill_range(self.given, len(self.given))
        self._show_fields()
        self._read()

    def _read(self) -> None:
        whole = self.parameter.number is int
        if self.scale.currentIndex():
            low, high = (read_number(field.text(), whole) for field in (self.low, self.high))
            steps, scale = read_number(self.steps.text(), True), self.scale.currentText().lower()
            for field, value in ((self.low, low), (self.high, high), (self.steps, steps)):
                field.mark(not isinstance(value, int | float))
            self.take({"from": low, "to": high, "steps": steps, "scale": scale})
            return
        values = read_list(self.values.text(), whole)
        line = variable_lines(self._settings).get(self.key)
        parameter = (line and line.parameter) or self.parameter
        kinds = (int,) if whole else (int, float)
        is_right = values and all(isinstance(x, kinds) and parameter.admits(x) for x in values)
        self.values.mark(not is_right)
        self.mistake = (
            "" if is_right else f"{self.parameter.label} needs a list, each {parameter.expects}."
        )
        self.take(values)


class ChoicesRow(VariedRow):
    """A kind takes over what it can from the one on screen, as it does in the form."""

    def __init__(self, key: str, given: Any, settings: Settings, offered: Parameter) -> None:
        self._offered, self._is_edited = offered, False
        super().__init__(key, given, settings)

    def build(self) -> None:
        self.menu = QMenu(self)
        given = [x.get("kind") if isinstance(x, dict) else x for x in self.given]
        for choice in dict.fromkeys([*(self._offered.choices or (False, True)), *given]):
            if choice not in _OWN or choice in given:
                action = self.menu.addAction(describe(self.key, choice).replace("&", "&&"))
                action.setCheckable(True)
                action.setChecked(choice in given)
                action.setData(choice)
                action.triggered.connect(self.read)
        button = reachable(menu_button("Choose", self.menu))
        self.column.addWidget(beside(self.label, button, self.remover, stretching=self.label))

    def follow(self, settings: Settings) -> None:
        super().follow(settings)
        if self._is_edited:
            self.given = self._ticked()

    def read(self) -> None:
        self._is_edited, self.key = True, self.key.removesuffix(".kind")
        self.take(self._ticked())

    def _ticked(self) -> list[Any]:
        ticked = [action.data() for action in self.menu.actions() if action.isChecked()]
        if not (kinds := self.parameter.kinds):
            return ticked
        holder = self._settings.algorithm if "." in self.key else self._settings
        old = getattr(holder, self.key.rpartition(".")[2])
        return [carried_over(old, kinds[self.parameter.choice(kind)]) for kind in ticked]


def row_for(key: str, given: Any, settings: Settings) -> VariedRow:
    parameter, lines = declared(key), variable_lines(settings)
    line, axis = lines.get(key) or lines.get(f"{key}.kind"), axis_for(key, given)
    if axis.numbers and (isinstance(given, dict) or len(given) <= 100):
        return NumbersRow(key, given, settings)
    is_plain = all(
        isinstance(x, str | bool) or (isinstance(x, dict) and "kind" in x) for x in given
    )
    if is_plain and (parameter.choices or parameter.type is bool):
        return ChoicesRow(key, given, settings, (line and line.parameter) or parameter)
    return VariedRow(key, given, settings)


def new_row(line: Line, settings: Settings) -> VariedRow:
    """With some values to start from."""
    row = row_for(line.key, _first_values(line), settings)
    if isinstance(row, ChoicesRow):
        row.read()
    return row


def _first_values(line: Line) -> list[Any]:
    parameter = line.parameter
    assert parameter
    if parameter.choices:
        others = [each for each in parameter.choices if each not in (*_OWN, line.value)]
        return [line.value, *others[:2]]
    if not parameter.number:
        return [False, True]
    if (name := line.key.rpartition(".")[2]) in _CHANCES:
        return list(_CHANCES[name])
    known = (x for x in (line.value, line.implied) if isinstance(x, int | float) and x)
    middle = next(known, 1 if (parameter.high or 0) <= 1000 or name == "elites" else 1000)
    values = (
        parameter.number(f"{middle * factor:.0f}")
        if parameter.number is int
        else float(f"{middle * factor:.3g}")
        for factor in (0.25, 0.5, 1, 2, 4)
    )
    return [value for value in dict.fromkeys(values) if parameter.admits(value)]


def fill_menu(menu: QMenu, lines: dict[str, Line], taken: set[str], choose: Any) -> None:
    menu.clear()
    section = ""
    for key, line in lines.items():
        if section and section != key.partition(".")[0]:
            menu.addSeparator()
        section = key.partition(".")[0]
        label = ("Stop: " if section == "stop" else "") + declared(key).label
        menu.addAction(label, partial(choose, line)).setEnabled(
            not {key, key.removesuffix(".kind")} & taken
        )
