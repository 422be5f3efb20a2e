"""The toolbar: run, step, reset, speed and seed."""

from math import inf
from secrets import randbelow

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QIcon, QKeySequence, QPainter, QPixmap, QPolygonF
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from engine.settings import Settings
from gui.panels.editors import NumberEditor, tooltip
from gui.theme import LIGHT, Theme
from gui.widgets import Slider, menu_button, plain_label

PACES = (1, 2, 3, 5, 10, 20, 30, 60, 200, 1000, inf)  # generations a second
_FIRST_PACE = 5

# On a square of 16: bars, as (left, width), and a triangle, as (base, tip).
_GLYPHS: dict[str, tuple[list[tuple[int, int]], tuple[int, int] | None]] = {
    "Run": ([], (3, 14)),
    "Pause": ([(3, 4), (9, 4)], None),
    "Step": ([(11, 2)], (2, 11)),
    "Reset": ([(3, 2)], (14, 5)),
}


class Controls(QToolBar):
    pace_chosen = Signal(float)
    seed_chosen = Signal(object)

    def __init__(self, examples: QMenu, lessons: QMenu, views: QMenu, exports: QMenu) -> None:
        super().__init__("Controls", movable=False, iconSize=QSize(16, 16))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggleViewAction().setVisible(False)
        self._theme = LIGHT
        self.run = self._action("Run", "Space", "Run or pause; a finished run goes on")
        self.step = self._action("Step", "Right", "One generation on, or one step of it")
        self.back = self._action("Back", "Left", "")
        for action, keys in ((self.step, "PgDown"), (self.back, "PgUp")):  # a presenter's clicker
            action.setShortcuts([action.shortcut(), QKeySequence(keys)])
        self.reset = self._action("Reset", "Ctrl+R", "Start again with the same seed")
        self.new_seed = self._action("New seed", "Ctrl+N", "Start again with other random numbers")
        self.new_seed.setProperty("anywhere", True)
        self.faster = self._action("Faster", "]", "")
        self.slower = self._action("Slower", "[", "")

        self.speed = Slider("Speed", len(PACES) - 1)
        self.speed.setFixedWidth(130)
        self.speed.setToolTip("From one generation a second to flat out ([ and ])")
        self._pace_label = plain_label(name="note")
        self._pace_label.setFixedWidth(132)
        self.speed.valueChanged.connect(self._on_speed_moved)
        self.speed.setValue(PACES.index(_FIRST_PACE))
        self.faster.triggered.connect(lambda: self.speed.setValue(self.speed.value() + 1))
        self.slower.triggered.connect(lambda: self.speed.setValue(self.speed.value() - 1))

        self.seed = NumberEditor(Settings.parameters()["seed"])
        self.seed.setFixedWidth(104)
        self.seed.setToolTip(tooltip(self.seed.parameter, "Changing it starts a new run."))
        self.seed.edited.connect(self.seed_chosen)
        self.new_seed.triggered.connect(lambda: self.seed_chosen.emit(1 + randbelow(99_999)))

        self._add_menu(examples)
        self._add_menu(lessons)
        self._add_gap(12)
        self.addActions([self.run, self.step, self.reset])
        self.widgetForAction(self.run).setObjectName("run")
        self._add_gap(12)
        for widget in (plain_label("Speed "), self.speed, self._pace_label):
            self.addWidget(widget)
        self.addWidget(plain_label("Seed "))
        self.addWidget(self.seed)
        self.addAction(self.new_seed)
        self._add_gap(0).setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.view_button = self._add_menu(views)
        self.export_button = self._add_menu(exports)
        for button in self.findChildren(QToolButton):  # each has a shortcut or a menu
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    @property
    def pace(self) -> float:
        return PACES[self.speed.value()]

    @property
    def is_playing(self) -> bool:
        return self.run.text() == "Pause"

    def show_seed(self, seed: int) -> None:
        self.seed.mark(False)
        self.seed.show_value(seed)

    def set_playing(self, playing: bool) -> None:
        if (text := "Pause" if playing else "Run") != self.run.text():
            self.run.setText(text)
            self.set_theme(self._theme)

    def set_theme(self, theme: Theme) -> None:
        self._theme = theme
        for action, role in ((self.run, "paper"), (self.step, "ink"), (self.reset, "ink")):
            action.setIcon(_icon(action.text(), theme, role))

    def _on_speed_moved(self) -> None:
        noun = "generation" if self.pace == 1 else "generations"
        self._pace_label.setText(" flat out" if self.pace == inf else f" {self.pace} {noun}/s")
        self.pace_chosen.emit(self.pace)

    def _action(self, text: str, keys: str, tip: str) -> QAction:
        action = QAction(text, self, iconVisibleInMenu=False)
        action.setShortcut(QKeySequence(keys))
        action.setToolTip(f"{tip} ({keys})")
        return action

    def _add_menu(self, menu: QMenu) -> QToolButton:
        button = menu_button(menu.title().replace("&", ""), menu)
        self.addWidget(button)
        return button

    def _add_gap(self, width: int) -> QWidget:
        gap = QWidget(minimumWidth=width)
        self.addWidget(gap)
        return gap


def _icon(name: str, theme: Theme, role: str) -> QIcon:
    bars, triangle = _GLYPHS[name]
    picture = QPixmap(64, 64)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(4, 4)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.color(role))
        for left, width in bars:
            painter.drawRect(QRectF(left, 2, width, 12))
        if triangle:
            base, tip = triangle
            painter.drawPolygon(QPolygonF([QPointF(base, 2), QPointF(tip, 8), QPointF(base, 14)]))
    return QIcon(picture)
