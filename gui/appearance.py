"""Light or dark: as the system is, unless the user has chosen."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from gui.theme import DARK, LIGHT, Theme, palette, style_sheet

_CHOICES = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}


class Appearance(QObject):
    changed = Signal(object)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._zoom = 1.0
        self._choice = str(QSettings().value("theme", "system"))
        self.menu = QMenu("&Theme", window)
        group = QActionGroup(self)
        for choice, label in _CHOICES.items():
            action = group.addAction(self.menu.addAction(label, partial(self.choose, choice)))
            action.setCheckable(True)
            action.setChecked(choice == self._choice)
        QApplication.styleHints().colorSchemeChanged.connect(self.apply)
        self.apply()

    @property
    def theme(self) -> Theme:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        theme = {"light": LIGHT, "dark": DARK}.get(self._choice, DARK if system_is_dark else LIGHT)
        return replace(theme, zoom=self._zoom)

    def set_zoom(self, zoom: float) -> None:
        self._zoom = zoom
        self.apply()

    def choose(self, choice: str) -> None:
        self._choice = choice
        QSettings().setValue("theme", choice)
        self.apply()

    def apply(self) -> None:
        QApplication.setPalette(palette(self.theme))
        self._window.setStyleSheet(style_sheet(self.theme))
        self.changed.emit(self.theme)
