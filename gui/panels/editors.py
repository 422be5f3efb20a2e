"""A control for each type of parameter. They turn typing into values, and judge nothing."""

import re
from contextlib import suppress
from html import escape
from typing import Any, get_args, get_origin

import numpy as np
from PySide6.QtCore import QEvent, QSettings, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from engine.errors import SettingError
from engine.parameters import Parameter
from engine.problems.parser import parse
from engine.wording import shorten
from gui.panels.outline import COLUMNS, READINGS
from gui.widgets import CheckBox, ComboBox, Slider, is_shortcut_for, plain_label

# Fine near zero, where mutation rates live.
_CHANCES = (0, 0.001, 0.002, 0.003, 0.005, 0.01, 0.02, 0.03, *(k / 20 for k in range(1, 21)))


def read_number(text: str, whole: bool = False) -> Any:
    """A number as people type it: 0,5, 1e4, 2pi, and 10,000 if whole. Other text stays text."""
    plain = "".join(text.split())
    if re.fullmatch(r"[-−]?[1-9]\d{0,2}([,.]\d{3})+", plain):
        if whole:
            plain = re.sub(r"[,.]", "", plain)
        elif "," in plain:  # a thousand, or one?
            return text
    if plain.isdecimal() and len(plain) < 100:  # a seed may be too long for a float
        return int(plain)
    with suppress(SettingError), np.errstate(all="ignore"):
        if not (constant := parse(plain.replace(",", "."))).variables:
            value = constant.evaluate(np.empty((1, 0))).item()
            return int(value) if whole and value.is_integer() else value
    return text.strip() or None


def write_number(value: float | None) -> str:
    return "" if value is None else str(value).removesuffix(".0")


def tooltip(parameter: Parameter, more: str = "") -> str:
    unit = f" {parameter.unit}" if parameter.unit else ""
    usual = f"Usually {parameter.usual}{unit}." if parameter.usual else ""
    return "".join(f"<p>{escape(part)}</p>" for part in (parameter.help, usual, more) if part)


class Field(QLineEdit):
    """Reports its text on Enter or on leaving, if it was changed. Escape undoes the typing."""

    committed = Signal()
    abandoned = Signal()

    def __init__(self, name: str, takes_spaces: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._takes_spaces = takes_spaces
        self.editingFinished.connect(self.commit)

    def commit(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.committed.emit()

    def mark(self, wrong: bool) -> None:
        if bool(self.property("wrong")) != wrong:
            self.setProperty("wrong", wrong)
            self.style().polish(self)

    def show_text(self, text: str) -> None:
        if text != self.text() and not self.isModified():
            self.setText(text)
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        if is_shortcut_for(event, Qt.Key.Key_Space) and not self._takes_spaces:
            event.ignore()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
            self.abandoned.emit()
        super().keyPressEvent(event)
        done = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
        if done and not self.property("wrong") and (editor := self.parentWidget()):
            editor.setFocus()  # so that Space now runs, and Tab goes on from here


class Editor(QWidget):
    edited = Signal(object)
    hovered = Signal(object)  # a value that is being dragged past, or None once it is let go
    abandoned = Signal()

    def __init__(self, parameter: Parameter) -> None:
        super().__init__()
        self.parameter = parameter
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(0, 0, 0, 0)
        self.fields: list[Field] = []
        self.names: list[str] = []  # of the problem's variables
        self.implied: Any = None  # what a blank stands for
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def show_value(self, value: Any) -> None:
        raise NotImplementedError

    def typed_value(self) -> Any:
        raise NotImplementedError

    def add_field(self, name: str = "", takes_spaces: bool = False) -> Field:
        field = Field(f"{self.parameter.label} {name}".strip(), takes_spaces)
        field.setPlaceholderText(self.parameter.blank)
        field.committed.connect(lambda: self.edited.emit(self.typed_value()))
        field.abandoned.connect(self.abandoned)
        self.row.addWidget(field)
        self.fields.append(field)
        return field

    def mark(self, wrong: bool) -> None:
        for field in self.fields:
            field.mark(wrong)


class TextEditor(Editor):
    def build(self) -> None:
        self.add_field(takes_spaces=True).setMaxLength(1_000_000)

    def show_value(self, value: str) -> None:
        self.fields[0].show_text(value)

    def typed_value(self) -> str:
        return self.fields[0].text()


class NumberEditor(Editor):
    def build(self) -> None:
        self.add_field()

    def show_value(self, value: Any) -> None:
        self.fields[0].show_text(write_number(value))

    def typed_value(self) -> Any:
        return read_number(self.fields[0].text(), whole=self.parameter.number is int)


class ChanceEditor(NumberEditor):
    """A slider beside the number. A drag counts as one change, when it ends."""

    def build(self) -> None:
        self.slider = Slider(self.parameter.label, len(_CHANCES) - 1)
        self.slider.setTracking(False)
        self.slider.sliderMoved.connect(lambda step: NumberEditor.show_value(self, _CHANCES[step]))
        self.slider.sliderMoved.connect(lambda step: self.hovered.emit(_CHANCES[step]))
        self.slider.sliderReleased.connect(lambda: self.hovered.emit(None))
        self.slider.valueChanged.connect(lambda step: self.edited.emit(_CHANCES[step]))
        self.row.addWidget(self.slider)
        self.add_field().setFixedWidth(74 if self.parameter.blank else 54)

    def show_value(self, value: float | None) -> None:
        if self.slider.isSliderDown():
            return
        super().show_value(value)
        chance = self.implied if value is None else value
        self.slider.blockSignals(True)
        self.slider.setValue(_CHANCES.index(min(_CHANCES, key=lambda c: abs(c - chance))))
        self.slider.blockSignals(False)


class PerVariableEditor(Editor):
    """One number for all the variables, or a list with one for each."""

    def build(self) -> None:
        self.add_field(takes_spaces=True)

    def show_value(self, value: int | dict[str, int]) -> None:
        numbers = [value[name] for name in self.names] if isinstance(value, dict) else [value]
        self.fields[0].show_text(", ".join(map(str, numbers)))

    def typed_value(self) -> Any:
        text = self.fields[0].text()
        numbers = [read_number(part) for part in re.findall(r"[^\s,;]+", text)]
        if len(numbers) == 1:
            return numbers[0]
        return (
            dict(zip(self.names, numbers, strict=True)) if len(numbers) == len(self.names) else text
        )


class RangeEditor(Editor):
    def build(self) -> None:
        self.add_field("from").setPlaceholderText("")
        self.row.addWidget(plain_label("to"))
        self.add_field("to").setPlaceholderText("")

    def show_value(self, value: tuple[float, float]) -> None:
        for field, bound in zip(self.fields, value, strict=True):
            field.show_text(write_number(bound))

    def typed_value(self) -> list[Any]:
        return [read_number(field.text()) for field in self.fields]


class SwitchEditor(Editor):
    def build(self) -> None:
        self.box = CheckBox(self.parameter.label)
        self.box.clicked.connect(lambda: self.edited.emit(self.box.isChecked()))
        self.row.addWidget(self.box)

    def show_value(self, value: bool) -> None:
        self.box.setChecked(value)


class ChoiceEditor(Editor):
    def build(self) -> None:
        self.box = ComboBox(self.parameter.label)
        self.box.setMinimumWidth(100)
        self.box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for index, choice in enumerate(self.parameter.choices):
            kind = self.parameter.named.get(choice)
            self.box.addItem(kind.label if kind else choice.capitalize(), choice)
            if kind:
                tip = f"<p>{escape(kind.help())}</p>"
                self.box.setItemData(index, tip, Qt.ItemDataRole.ToolTipRole)
        self.box.currentIndexChanged.connect(lambda: self.edited.emit(self.box.currentData()))
        self.row.addWidget(self.box)

    def show_value(self, value: str) -> None:
        self.box.blockSignals(True)
        self.box.setCurrentIndex(self.box.findData(value))
        self.box.blockSignals(False)


class FileEditor(Editor):
    """A button with the file's name on it."""

    def build(self) -> None:
        self.button = QPushButton()
        self.button.setAccessibleName("Choose a file")
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.button.clicked.connect(self._ask)
        self.row.addWidget(self.button)

    def show_value(self, value: str) -> None:
        self.button.setText(shorten(value, 20).replace("&", "&&") or "Choose…")

    def _ask(self) -> None:
        folder = str(QSettings().value("folder", ""))
        if path := QFileDialog.getOpenFileName(self, self.parameter.help, folder)[0]:
            self.edited.emit(path)


class DialogEditor(FileEditor):
    """A button that the form answers with a dialog."""

    def build(self) -> None:
        super().build()
        self.button.setAccessibleName(self.parameter.help)

    def show_value(self, value: str) -> None:
        super().show_value(f"{shorten(value, 18)}…")

    def _ask(self) -> None:
        self.edited.emit(None)


def editor_for(parameter: Parameter) -> Editor:
    is_table = any(get_origin(option) is dict for option in get_args(parameter.type))
    if parameter.label == "File":
        return FileEditor(parameter)
    if parameter.label in (COLUMNS, READINGS):
        return DialogEditor(parameter)
    if parameter.choices:
        return ChoiceEditor(parameter)
    if is_table:
        return PerVariableEditor(parameter) if parameter.number else RangeEditor(parameter)
    if parameter.number is float and (parameter.low, parameter.high) == (0, 1):
        return ChanceEditor(parameter)
    if parameter.number:
        return NumberEditor(parameter)
    return SwitchEditor(parameter) if parameter.type is bool else TextEditor(parameter)
