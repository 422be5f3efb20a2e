"""Asking what is to go into a report or an animation."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QWidget,
)

from engine import limits
from engine.cover import Cover
from gui.export.animation import MOST_PICTURES, MOST_VIEWS
from gui.views.base import View
from gui.widgets import CheckBox, beside, ok_and_cancel, plain_label

_ACROSS = 3


class Picker(QWidget):
    """A box to tick for each view. Those that are on screen are ticked at first."""

    def __init__(self, views: Sequence[View[Any]], most: int) -> None:
        super().__init__()
        self.boxes = {view: CheckBox(view.title) for view in views}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, box in enumerate(self.boxes.values()):
            grid.addWidget(box, *divmod(place, _ACROSS))
        for view in [*filter(_is_on_screen, views)][:most]:
            self.boxes[view].setChecked(True)

    @property
    def picked(self) -> list[View[Any]]:
        return [view for view, box in self.boxes.items() if box.isChecked()]


def _is_on_screen(view: QWidget) -> bool:
    """A dock that is behind another counts as visible, but Qt has moved it out of the window."""
    return view.isVisible() and view.mapTo(view.window(), view.rect().center()).x() > 0


class ReportDialog(QDialog):
    """However it is closed, the name and the notes are kept."""

    def __init__(self, parent: QWidget, cover: Cover, views: Sequence[View[Any]]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Name, notes and report")
        self.suffix = ""
        self.author = QLineEdit(cover.author, maxLength=limits.NAME_CHARACTERS)
        self.notes = QPlainTextEdit(cover.notes, tabChangesFocus=True)
        self.notes.setPlaceholderText("What you tried, what you saw, and what you make of it")
        self.picker = Picker(views, len(views))
        self.remark = plain_label(
            "The name and the notes also go into any .evo file that you save.", "note"
        )
        buttons = QDialogButtonBox()
        self.buttons: dict[str, QPushButton] = {}
        for suffix in ("html", "pdf"):
            button = buttons.addButton(f"Save as {suffix.upper()}…", buttons.ButtonRole.AcceptRole)
            button.clicked.connect(lambda *_, suffix=suffix: self._choose(suffix))
            self.buttons[suffix] = button
        buttons.addButton("Close", buttons.ButtonRole.RejectRole).clicked.connect(self.reject)
        form = QFormLayout(self)
        form.addRow("&Your name", self.author)
        form.addRow("&Notes", self.notes)
        form.addRow("Plots", self.picker)
        form.addRow("", self.remark)
        form.addRow(buttons)
        self.resize(640, 500)

    @property
    def cover(self) -> Cover:
        return Cover(author=" ".join(self.author.text().split()), notes=self.notes.toPlainText())

    def done(self, result: int) -> None:
        if (excess := len(self.notes.toPlainText()) - limits.NOTES_CHARACTERS) > 0:
            self.remark.setText(f"The notes are {excess:,} characters too long; shorten them.")
        else:
            super().done(result)

    def _choose(self, suffix: str) -> None:
        self.suffix = suffix
        self.accept()


class AnimationDialog(QDialog):
    def __init__(self, parent: QWidget, views: Sequence[View[Any]], last: int) -> None:
        super().__init__(parent)
        self.setWindowTitle("Animation")
        self.picker = Picker(views, MOST_VIEWS)
        self.first, self.last = (QSpinBox(maximum=last, value=value) for value in (0, last))
        self.rate = QSpinBox(minimum=1, maximum=25, value=8, suffix=" pictures a second")
        for box, name in ((self.first, "First generation"), (self.last, "Last generation")):
            box.setAccessibleName(name)
            box.valueChanged.connect(self._check)
        for tick in self.picker.boxes.values():
            tick.toggled.connect(self._check)
        self.remark = plain_label(name="note")
        buttons = ok_and_cancel(self, "Save…")
        self.save = buttons.buttons()[0]
        form = QFormLayout(self)
        form.addRow("Views", self.picker)
        form.addRow("Generations", beside(self.first, plain_label("to"), self.last))
        form.addRow("Speed", beside(self.rate))
        form.addRow("", self.remark)
        form.addRow(buttons)
        self._check()

    def _check(self) -> None:
        count, mistake = self.last.value() - self.first.value() + 1, ""
        if not 1 <= len(self.picker.picked) <= MOST_VIEWS:
            mistake = f"Tick from 1 to {MOST_VIEWS} views."
        elif count < 1:
            mistake = "The last generation must not be before the first."
        thinned = f"{MOST_PICTURES} pictures at most will be spread over them."
        self.remark.setText(mistake or thinned * (count > MOST_PICTURES))
        self.save.setEnabled(not mistake)
