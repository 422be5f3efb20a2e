"""Taking in a run: reading or typing it, asking for any unit that it lacks, and trimming it."""

import re
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QDialog, QInputDialog, QWidget

from engine.files.recordings import UNITS, Found, UnknownUnitError, read_recording
from engine.problems.heart_rate import HeartRateFit
from engine.progress import Progress
from gui.appearance import Appearance
from gui.running.trimming import TrimDialog
from gui.running.typing_in import TypingDialog
from gui.task import Task


class Intake(QObject):
    chosen = Signal(object)  # a problem
    failed = Signal(str)

    def __init__(self, window: QWidget, appearance: Appearance) -> None:
        super().__init__(window)
        self._window, self._appearance = window, appearance
        self._typing: TypingDialog | None = None  # kept, with whatever was typed

    def read(self, path: str, units: dict[str, str] | None = None) -> None:
        task = Task(self, partial(_read, Path(path), units or {}))
        task.failed.connect(self.failed)
        task.succeeded.connect(partial(self._on_read, path, units or {}))
        task.start_in_view(self._window, "Reading the recording…")

    def type_in(self) -> None:
        if not self._typing:
            self._typing = TypingDialog(self._window)
            self._typing.found.connect(self._on_found)
        self._typing.open()

    def look_at(self, problem: HeartRateFit, remarks: list[str] | None = None) -> None:
        dialog = TrimDialog(self._window, self._appearance.theme, problem, remarks or [])
        dialog.accepted.connect(lambda: self.chosen.emit(dialog.problem))
        _open(dialog)

    def _on_found(self, found: Found) -> None:
        self.look_at(HeartRateFit(readings=found.recording.as_csv()), found.remarks)

    def _on_read(self, path: str, units: dict[str, str], outcome: Found | UnknownUnitError) -> None:
        if isinstance(outcome, Found):
            self._on_found(outcome)
            return
        quantity = outcome.key.removesuffix("_unit")
        choices = [
            unit for unit in UNITS[outcome.key] if unit in re.findall(r"[\w/]+", outcome.reason)
        ]
        dialog = QInputDialog(self._window)
        dialog.setWindowTitle("Which unit?")
        dialog.setLabelText(f"<p>{escape(f'The unit of {quantity} {outcome.reason}')}</p>")
        dialog.setOption(QInputDialog.InputDialogOption.UseListViewForComboBoxItems)
        dialog.setComboBoxItems(choices)
        dialog.textValueSelected.connect(lambda unit: self.read(path, units | {outcome.key: unit}))
        _open(dialog)


def _read(path: Path, units: dict[str, str], _: Progress) -> Found | UnknownUnitError:
    try:
        return read_recording(path, units)
    except UnknownUnitError as question:
        return question


def _open(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
