"""The side panel that shows a lesson's step. It knows nothing of the simulator."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QFrame,
    QStackedWidget,
    QTextBrowser,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from engine.lessons.quoting import Piece
from gui.theme import Theme
from gui.widgets import CheckBox, ComboBox, beside, outlined, plain_label, tool_button

_WIDTH, _TYPE = 330, 17


class LessonPanel(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__(accessibleName="Lesson")
        self.title = plain_label(name="heading", wraps=True)
        self.close_button = tool_button("×", "Leave the lesson")
        self.steps = ComboBox("Step")
        self.steps.setSizeAdjustPolicy(
            ComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.text = QTextBrowser()
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        self.text.setAccessibleName("The lesson's text")
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.text.document().setDocumentMargin(10)
        self.settings = CheckBox("Settings")
        self.settings.setToolTip(
            "Show the settings in place of the text, to try something of your own"
        )
        self.back, self.forward = QAction("Back", self), QAction("Next", self)
        buttons: list[QToolButton] = [outlined(""), tool_button("")]
        for action, keys, button in zip(
            (self.back, self.forward), ("Shift+N", "N"), buttons, strict=True
        ):
            action.setShortcut(QKeySequence(keys))
            action.setToolTip(f"Key {keys}")
            button.setDefaultAction(action)
        buttons[1].setObjectName("run")
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 2, 0, 2)
        column.setSpacing(5)
        column.addWidget(beside(self.title, self.close_button, stretching=self.title))
        column.addWidget(self.steps)
        self.settings_page = QVBoxLayout(holder := QWidget())
        self.settings_page.setContentsMargins(0, 0, 0, 0)
        column.addWidget(pages := QStackedWidget(), stretch=1)
        for page in (self.text, holder):
            pages.addWidget(page)
        self.settings.toggled.connect(lambda is_on: pages.setCurrentIndex(int(is_on)))
        column.addWidget(beside(self.settings, *buttons, stretching=self.settings))
        self._parts: Sequence[tuple[str, Sequence[Piece]]] = ()
        self.set_theme(theme)

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        self.setFixedWidth(round(_WIDTH * theme.zoom))
        self._write()

    def show_parts(self, parts: Sequence[tuple[str, Sequence[Piece]]]) -> None:
        """Any that has a heading is set in a box."""
        self._parts = parts
        self.settings.setChecked(False)
        self._write()

    def _write(self) -> None:
        parts, theme = self._parts, self._theme
        html = "".join(self._part(heading, pieces) for heading, pieces in parts if pieces)
        self.text.setHtml(f'<div style="font-size: {round(_TYPE * theme.zoom)}px">{html}</div>')
        if len(parts) > 2:  # what has just been revealed is at the end
            self.text.verticalScrollBar().setValue(self.text.verticalScrollBar().maximum())

    def _part(self, heading: str, pieces: Sequence[Piece]) -> str:
        words = "".join(
            f"<b>{escape(text)}</b>" if is_quoted else escape(text) for text, is_quoted in pieces
        )
        body = "".join(f'<p style="margin: 0 0 7px">{each}</p>' for each in words.split("\n\n"))
        if not (heading and words):
            return body
        role = {"Predict": "best", "Question": "best", "Note": "error"}.get(heading, "optimum")
        return (
            f'<table width="100%" cellpadding="7" style="margin-bottom: 5px" '
            f'bgcolor="{self._theme.tint(role, 0.16).name()}"><tr><td>'
            f'<p style="margin: 0; color: {self._theme.muted}"><small>{heading}</small></p>'
            f"{body}</td></tr></table>"
        )
