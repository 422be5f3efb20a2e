"""The views, in docks that can be moved, closed and brought back. Each tab has its own layout."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QPoint, QSettings, Qt, QTimer, Signal
from PySide6.QtWidgets import QDockWidget, QHBoxLayout, QMainWindow, QTabBar, QWidget

from gui.frame import Frame
from gui.theme import Theme
from gui.views.base import View
from gui.views.catalogue import VIEWS
from gui.views.schema_lab import SchemaLab
from gui.views.steps.stepper import Stepper
from gui.widgets import plain_label, tool_button

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Layout(NamedTuple):
    title: str
    above: str
    below: str = ""
    share: float = 0.55  # of the height, for the view above


LAYOUTS = {
    "run": Layout("Run", "landscape", "convergence"),
    "step": Layout("Step through", "step"),
    "lineage": Layout("Lineage", "lineage", "founders", 0.56),
    "schemata": Layout("Schemata", "landscape", "schemata", 0.4),
}


class Workspace(QMainWindow):
    picked = Signal(object)
    sought = Signal(int, object)
    edits_wanted = Signal(object)
    menu_wanted = Signal(object, QPoint)  # for a view, at a place on the screen

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setDockOptions(self.DockOption.AllowNestedDocks | self.DockOption.AllowTabbedDocks)
        self.views = {kind.name: kind(theme) for kind in VIEWS}
        stepper, lab = self.views[Stepper.name], self.views[SchemaLab.name]
        assert isinstance(stepper, Stepper) and isinstance(lab, SchemaLab)
        self.stepper, self.lab = stepper, lab
        self.docks = {name: self._dock(view) for name, view in self.views.items()}
        self.tab = "run"
        self._own_views: set[str] | None = None  # those that the method has brought along
        self.enlarged: str | None = None
        self._others: tuple[QByteArray, list[str]]  # how it was, while one view is enlarged
        self._load()

    def display(self, frame: Frame) -> None:
        settings = frame.head.settings
        wanted = {
            n for n, view in self.views.items() if view.opens_itself and view.applies(settings)
        }
        if wanted != self._own_views and self.tab == "run" and not self.enlarged:
            self._bring_along(wanted)
        for view in self.views.values():
            view.display(frame)

    def _bring_along(self, wanted: set[str]) -> None:
        """Open the views that belong to a problem or a method, and close the last one's."""
        own = [name for name, view in reversed(self.views.items()) if view.opens_itself]
        stand_ins = {name for name in own if self.views[name].beside == "landscape"}
        had_stand_in = bool(stand_ins & {*self.shown()})
        for name in own:
            self.docks[name].setVisible(name in wanted)
            self.docks[name].raise_()
        for result in wanted & {"model", "findings"}:
            self.docks[result].raise_()
        if had_stand_in or stand_ins & wanted:
            self.docks["landscape"].setVisible(not stand_ins & wanted)
            self.docks["convergence"].raise_()
            shares = [{"chromosomes": 3400, "model": 6600}]
            if "findings" in wanted:
                shares = [{"chromosomes": 3400, "findings": 6600}]
                shares += [{name: 6300, "convergence": 3700} for name in stand_ins & wanted]
            for column in shares:
                self.resizeDocks([self.docks[n] for n in column], [*column.values()], _DOWN)
        self._own_views = wanted
        QTimer.singleShot(0, self, self._hide_idle_tabs)

    def _hide_idle_tabs(self) -> None:
        """Qt can leave the bar of some docks that it no longer groups in the top left corner."""
        for bar in self.children():
            if isinstance(bar, QTabBar) and bar.pos().isNull():
                bar.hide()

    def set_theme(self, theme: Theme) -> None:
        for view in self.views.values():
            view.set_theme(theme)

    def reveal(self, name: str) -> None:
        self.enlarge(None)
        self.docks[name].show()
        self.docks[name].raise_()

    def shown(self) -> list[str]:
        return [name for name, dock in self.docks.items() if not dock.isHidden()]

    def switch(self, tab: str) -> None:
        if tab != self.tab:
            self.save()
            self.tab = tab
            self._load()

    def save(self) -> None:
        self.enlarge(None)
        QSettings().setValue(f"layouts/{self.tab}", self.saveState())

    def enlarge(self, name: str | None) -> None:
        """Give one view all the room, or with None give it back."""
        self.setFocus()  # or hiding a view would pass the keys on to some field
        if self.enlarged:
            self.restoreState(self._others[0])
        if name:
            self._others = (self.saveState(), self.shown())
            for other, dock in self.docks.items():
                dock.setVisible(other == name)
        self.enlarged = name

    def enlarge_next(self) -> None:
        """Each of the open views in turn, and then all of them."""
        shown = self._others[1] if self.enlarged else self.shown()
        names = [*sorted(shown, key=lambda name: self.views[name].beside != "landscape"), None]
        self.enlarge(names[(names.index(self.enlarged) + 1) % len(names)])

    def arrange(self) -> None:
        """The tab's first layout, and the place where any other view will appear."""
        docks, (_, above, below, share) = self.docks, LAYOUTS[self.tab]
        self.enlarge(None)
        for dock in docks.values():
            dock.setFloating(False)
            self.removeDockWidget(dock)
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, docks[above])
        splits = [(above, "chromosomes", _ACROSS), ("chromosomes", "inspector", _DOWN)]
        for old, new, direction in splits + [(above, below, _DOWN)] * bool(below):
            docks[old].show()
            self.splitDockWidget(docks[old], docks[new], direction)
        places = {"landscape": above, "convergence": below or "inspector"}
        for name in (
            name for name in docks if name not in (above, below, "chromosomes", "inspector")
        ):
            self.tabifyDockWidget(
                docks[places.get(self.views[name].beside, "inspector")], docks[name]
            )
        self._own_views = None
        for name, dock in docks.items():
            dock.setVisible(name in (above, below) or (name == "chromosomes" and bool(below)))
        if below:
            self.resizeDocks([docks[above], docks["chromosomes"]], [6000, 4000], _ACROSS)
            heights = [round(10_000 * share), round(10_000 * (1 - share))]
            self.resizeDocks([docks[above], docks[below]], heights, _DOWN)

    def _load(self) -> None:
        self.arrange()
        if isinstance(state := QSettings().value(f"layouts/{self.tab}"), QByteArray):
            self.restoreState(state)

    def _toggle_size(self, name: str) -> None:
        self.enlarge(None if self.enlarged else name)

    def _dock(self, view: View) -> QDockWidget:
        dock = QDockWidget(view.title, self)
        dock.setObjectName(view.name)
        dock.setWidget(view)
        bar = QWidget()
        bar.setObjectName("dockTitle")
        row = QHBoxLayout(bar)
        row.setContentsMargins(10, 3, 4, 1)
        row.setSpacing(2)
        row.addWidget(plain_label(view.title, "heading"), stretch=1)
        row.addWidget(view.controls)
        for sign, verb, tip, act in (
            ("□", "Enlarge", "Enlarge, or go back (E)", partial(self._toggle_size, view.name)),
            ("×", "Close", "Close; the View menu brings it back", partial(self._close, dock)),
        ):
            row.addWidget(button := tool_button(sign, tip))
            button.setObjectName("sign")
            button.setAccessibleName(f"{verb} {view.title}")
            button.clicked.connect(act)
        dock.setTitleBarWidget(bar)
        dock.toggleViewAction().triggered.connect(dock.raise_)

        view.picked.connect(self.picked)
        view.edits_wanted.connect(self.edits_wanted)
        view.sought.connect(self.sought)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(
            lambda point: self.menu_wanted.emit(view, view.mapToGlobal(point))
        )
        return dock

    def _close(self, dock: QDockWidget) -> None:
        self.enlarge(None)
        dock.close()
