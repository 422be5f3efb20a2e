"""The views, in docks that can be moved, closed and brought back."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QDockWidget, QHBoxLayout, QMainWindow, QWidget

from gui.frame import Frame
from gui.theme import Theme, font
from gui.views.base import View
from gui.views.catalogue import FIGURES
from gui.views.inspector import Inspector
from gui.widgets import plain_label, tool_button

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_AT_FIRST = ("landscape", "convergence", "chromosomes")


class Workspace(QMainWindow):
    picked = Signal(object)
    menu_wanted = Signal(object, QPoint)  # for a view, at a place on the screen

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setDockOptions(self.DockOption.AllowNestedDocks | self.DockOption.AllowTabbedDocks)
        kinds: list[type[View]] = [*FIGURES, Inspector]
        self.views = {kind.name: kind(theme) for kind in kinds}
        self.docks = {name: self._dock(view) for name, view in self.views.items()}
        self.arrange()

    def display(self, frame: Frame) -> None:
        for view in self.views.values():
            view.display(frame)

    def set_theme(self, theme: Theme) -> None:
        for view in self.views.values():
            view.set_theme(theme)

    def reveal(self, name: str) -> None:
        dock = self.docks[name]
        dock.show()
        dock.raise_()

    def arrange(self) -> None:
        """The first layout: three views, and the places where the others will appear."""
        docks = self.docks
        for dock in docks.values():
            dock.setFloating(False)
            self.removeDockWidget(dock)
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, docks["landscape"])
        for old, new, direction in (
            ("landscape", "chromosomes", _ACROSS),
            ("landscape", "convergence", _DOWN),
            ("chromosomes", "inspector", _DOWN),
        ):
            docks[old].show()
            self.splitDockWidget(docks[old], docks[new], direction)
        for name in ("diversity", "loci"):
            self.tabifyDockWidget(docks["inspector"], docks[name])
        for name, dock in docks.items():
            dock.setVisible(name in _AT_FIRST)
        self.resizeDocks([docks["landscape"], docks["chromosomes"]], [6000, 4000], _ACROSS)
        self.resizeDocks([docks["landscape"], docks["convergence"]], [5500, 4500], _DOWN)

    def _dock(self, view: View) -> QDockWidget:
        dock = QDockWidget(view.title, self)
        dock.setObjectName(view.name)
        dock.setWidget(view)
        bar = QWidget()
        bar.setObjectName("dockTitle")
        row = QHBoxLayout(bar)
        row.setContentsMargins(10, 3, 4, 1)
        title = plain_label(view.title)
        title.setFont(font(15, bold=True))
        close = tool_button("×", "Close; the View menu brings it back")
        close.setAccessibleName(f"Close {view.title}")
        close.clicked.connect(dock.close)
        row.addWidget(title, stretch=1)
        row.addWidget(view.controls)
        row.addWidget(close)
        dock.setTitleBarWidget(bar)
        dock.toggleViewAction().triggered.connect(dock.raise_)

        view.picked.connect(self.picked)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(
            lambda point: self.menu_wanted.emit(view, view.mapToGlobal(point))
        )
        return dock
