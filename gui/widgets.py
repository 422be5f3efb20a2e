"""Qt's controls, adjusted so that the wheel scrolls past them and Space is not stolen."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QIcon, QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QMenu,
    QSlider,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

B = TypeVar("B", bound=QWidget)


def is_shortcut_for(event: QEvent, key: Qt.Key) -> bool:
    """Whether Qt is asking if the focused control wants this key before a shortcut takes it."""
    asking = event.type() == QEvent.Type.ShortcutOverride
    return asking and isinstance(event, QKeyEvent) and event.key() == key


@contextmanager
def faults_reported() -> Iterator[None]:
    """For painting, where an exception that was left to PySide would crash the program."""
    try:
        yield
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)


def plain_label(text: str = "", name: str = "", *, wraps: bool = False) -> QLabel:
    """A label that never reads its text as HTML."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wraps)
    label.setObjectName(name)
    return label


def tool_button(text: str, tip: str = "") -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setToolTip(tip)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button


def tab_bar(name: str, titles: Iterable[str], style: str = "leaves") -> QTabBar:
    bar = QTabBar(drawBase=False, usesScrollButtons=False, expanding=False)
    bar.setObjectName(style)
    bar.setAccessibleName(name)
    bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    for title in titles:
        bar.addTab(title)
    return bar


def outlined(text: str, tip: str = "") -> QToolButton:
    button = tool_button(text, tip)
    button.setObjectName("outlined")
    return button


def ok_and_cancel(dialog: QDialog, verb: str) -> QDialogButtonBox:
    """The first of its buttons accepts the dialog."""
    kinds = QDialogButtonBox.StandardButton
    box = QDialogButtonBox(kinds.Ok | kinds.Cancel)
    box.button(kinds.Ok).setText(verb)
    for button in box.buttons():
        button.setIcon(QIcon())
    box.accepted.connect(dialog.accept)
    box.rejected.connect(dialog.reject)
    return box


def title_bar(tabs: QTabBar, *others: QWidget) -> QWidget:
    row = QHBoxLayout(bar := QWidget())
    bar.setObjectName("dockTitle")
    row.setContentsMargins(4, 2, 8, 1)
    row.addWidget(tabs)
    row.addStretch()
    for widget in others:
        row.addWidget(widget)
    return bar


def beside(*widgets: QWidget, stretching: QWidget | None = None) -> QWidget:
    """In a row. If none is stretching, they keep to the left."""
    row = QHBoxLayout(holder := QWidget())
    row.setContentsMargins(0, 0, 0, 0)
    row.setSpacing(4)
    for widget in widgets:
        row.addWidget(widget, stretch=int(widget is stretching))
    if stretching is None:
        row.addStretch()
    return holder


def stacked(*widgets: QWidget, stretching: QWidget) -> QWidget:
    """One above the other, with no gaps."""
    column = QVBoxLayout(stack := QWidget())
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(0)
    for widget in widgets:
        column.addWidget(widget, stretch=int(widget is stretching))
    return stack


class ComboBox(QComboBox):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToContents)
        self.setMaxVisibleItems(24)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class _SpaceKeeper(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if is_wanted := is_shortcut_for(event, Qt.Key.Key_Space):
            event.accept()
        return is_wanted


def reachable(button: B) -> B:
    """Space presses it if it was reached with Tab. After a click, Space still runs."""
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.installEventFilter(_SpaceKeeper(button))
    return button


def menu_button(text: str, menu: QMenu, tip: str = "") -> QToolButton:
    button = tool_button(text, tip)
    button.setObjectName("menu")
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setMenu(menu)
    menu.aboutToHide.connect(lambda: button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
    return button


def chain_tabs(holders: Iterable[QWidget]) -> None:
    """Tab is to visit whatever these hold, in this order."""
    stops = [
        widget
        for holder in holders
        for widget in (holder, *holder.findChildren(QWidget))
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.window() is holder.window()
    ]
    for before, after in pairwise(stops):
        QWidget.setTabOrder(before, after)


class CheckBox(QCheckBox):
    def __init__(self, label: str) -> None:
        super().__init__(label)
        reachable(self)


class Slider(QSlider):
    """It takes no focus, since there is always a field or a shortcut that does the same."""

    def __init__(self, name: str, steps: int, parent: QWidget | None = None) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setRange(0, steps)
        self.setPageStep(1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
