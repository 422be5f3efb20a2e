"""A table to learn from: seeing what was read, and choosing its target and its inputs."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from engine import limits
from engine.errors import InputError, SettingError
from engine.problems.choosing import unused_by_default, usable
from engine.problems.dataset import Column, parse_table
from engine.problems.samples import SAMPLES
from engine.problems.supervised import Supervised
from engine.settings import Settings
from engine.wording import counted, shorten
from gui.theme import font
from gui.widgets import ComboBox, beside, ok_and_cancel, plain_label

_ROWS = 100
_STATE = Qt.CheckState


def ask_columns(parent: QWidget, settings: Settings, path: str | None) -> dict[str, Any] | None:
    """The edits that use a file, or else the present table, as the user says."""
    problem = settings.problem
    assert isinstance(problem, Supervised)
    try:
        content = problem.read(Path(path)) if path else None
    except InputError as error:
        raise SettingError("problem.file", f"cannot be used. {error}") from None
    dialog = ColumnsDialog(parent, settings, content)
    edits = dialog.edits if dialog.exec() else None
    dialog.deleteLater()
    return edits


class ColumnsDialog(QDialog):
    def __init__(self, parent: QWidget, settings: Settings, content: dict[str, Any] | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Columns")
        problem = settings.problem
        assert isinstance(problem, Supervised)
        self._problem, self._content = problem, content or {}
        text = self._content.get("table") or problem.table or SAMPLES[problem.sample].table()
        self._text, columns = text, parse_table(text)
        self._columns = columns
        if content:
            target = _likely_target(columns, problem.is_stratified)
            unused = {
                each.name for each in unused_by_default(columns, target, dict(content["flaws"]))
            }
        else:
            used = [each.name for each in problem.columns]
            target = next(each for each in columns if each.name == used[0])
            unused = {each.name for each in columns} - {*used}
        self.target = ComboBox("The column to predict")
        self.target.addItems([shorten(each.name, 50) for each in columns])
        self.target.setCurrentIndex(columns.index(target))
        self.table = self._preview(unused)
        self.verdict = plain_label(wraps=True)
        buttons = ok_and_cancel(self, "Use it")
        self.use = buttons.buttons()[0]
        name = self._content.get("name") or problem.name or SAMPLES[problem.sample].label
        heading = f"{shorten(name, 50)}: {counted(len(target.cells), 'row')}"
        layout = QVBoxLayout(self)
        layout.addWidget(plain_label(heading, "heading"))
        layout.addWidget(
            beside(
                plain_label("Predict"),
                self.target,
                plain_label("from the columns that are ticked."),
            )
        )
        for widget in (self.table, self.verdict, buttons):
            layout.addWidget(widget)
        self.resize(860, 520)
        self.target.currentIndexChanged.connect(self._check)
        self.table.itemChanged.connect(self._check)
        self._check()

    @property
    def edits(self) -> dict[str, Any]:
        return {f"problem.{key}": value for key, value in self._chosen().items()}

    def _chosen(self) -> dict[str, Any]:
        target = self._columns[self.target.currentIndex()]
        ignore = [
            column.name
            for place, column in enumerate(self._columns)
            if self.tick(place).checkState() == _STATE.Unchecked and column is not target
        ]
        return self._content | {"target": target.name, "ignore": ignore}

    def tick(self, place: int) -> QTableWidgetItem:
        item = self.table.item(0, place)
        assert item
        return item

    def _preview(self, unused: set[str]) -> QTableWidget:
        flawed = dict(self._content.get("flaws", ()))
        table = QTableWidget(2 + min(_ROWS, len(self._columns[0].cells)), len(self._columns))
        table.setAccessibleName("The table; Space ticks the column whose name is selected")
        table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        table.setTabKeyNavigation(False)
        for header in (table.verticalHeader(), table.horizontalHeader()):
            header.hide()
        table.verticalHeader().setDefaultSectionSize(22)
        for place, column in enumerate(self._columns):
            cells = [column.name, _nature(column, column.name in flawed), *column.cells[:_ROWS]]
            for row, cell in enumerate(cells):
                table.setItem(row, place, item := QTableWidgetItem(shorten(cell, 30)))
                if row == 0:
                    item.setFont(font(bold=True))
                    item.setCheckState(
                        _STATE.Unchecked if column.name in unused else _STATE.Checked
                    )
                elif row == 1:
                    item.setForeground(self.palette().placeholderText())
        table.resizeColumnsToContents()
        return table

    def _check(self) -> None:
        try:
            columns = usable({"table": self._text} | self._chosen(), self._problem.is_stratified)
            text, style = f"{self._problem.outline(columns)}.", "note"
        except SettingError as error:
            text = error.reason.removeprefix("cannot be used. ").replace("ignore it", "untick it")
            style = "error"
        self.verdict.setText(text)
        self.verdict.setObjectName(style)
        self.verdict.style().polish(self.verdict)
        self.use.setEnabled(style == "note")


def _likely_target(columns: list[Column], is_class: bool) -> Column:
    """The last that could be one; but classes are often in the first column, and in words."""
    if not is_class:
        return next((each for each in reversed(columns) if each.numbers is not None), columns[-1])
    few = [
        each for each in (columns[-1], *columns) if 2 <= len({*each.cells} - {""}) <= limits.CLASSES
    ]
    return min(few, key=lambda each: (each.cells == "").any(), default=columns[-1])


def _nature(column: Column, is_flawed: bool) -> str:
    missing = int((column.cells == "").sum())
    nature = (
        "numbers" if column.numbers is not None else counted(len({*column.cells} - {""}), "word")
    )
    return "text among numbers" if is_flawed else nature + f", {missing:,} missing" * bool(missing)
