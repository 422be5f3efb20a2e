"""The menu bar, and the keys that have no button."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QInputDialog, QMenu, QMessageBox

from engine import __version__, limits
from gui.time_bar import TABS
from gui.views.running.base import OfRunner
from gui.views.trees.base import OfTrees

if TYPE_CHECKING:
    from gui.help.window import HelpWindow
    from gui.window import Window

_NUMBERED_VIEWS = 7


def fill_menu_bar(window: "Window", view_menu: QMenu) -> None:
    bar = window.menuBar()
    run, experiments = _run(window), window.experiments
    menus = [
        _file(window),
        run,
        window.branches,
        experiments.menu,
        window.running_lab.menu,
        window.teaching.menu,
        _view(window, view_menu),
        _help(window),
    ]
    experiments.run_menus = [run, window.branches, window.exporter.menu]
    for menu in menus:
        bar.addMenu(menu)
        window.addActions(menu.actions())  # so that their keys work while the bar is hidden
    window.addActions(window.exporter.menu.actions())


def _file(window: "Window") -> QMenu:
    menu, documents = QMenu("&File", window), window.documents
    menu.addAction("&Open…", QKeySequence.StandardKey.Open, documents.ask)
    menu.addMenu(documents.recent_files)
    menu.addAction(window.recovery.reopen)
    menu.addMenu(documents.examples)
    menu.addSeparator()
    menu.addAction("&Save…", QKeySequence.StandardKey.Save, window.save)
    menu.addAction("&Name, notes and report…", QKeySequence("Ctrl+P"), window.report)
    menu.addMenu(window.exporter.menu)
    menu.addAction(window.teaching.mark)
    menu.addSeparator()
    menu.addAction("&Quit", QKeySequence("Ctrl+Q"), window.close)
    return menu


def _run(window: "Window") -> QMenu:
    menu, controls = QMenu("&Run", window), window.controls
    menu.addActions([controls.run, controls.step, controls.back, controls.reset, controls.new_seed])
    menu.addAction("By &hand…", QKeySequence("Ctrl+H"), window.give_by_hand)
    menu.addSeparator()
    menu.addAction("&First generation", QKeySequence("Home"), partial(window.seek, 0))
    menu.addAction(
        "&Latest generation", QKeySequence("End"), partial(window.seek, limits.GENERATIONS)
    )
    menu.addAction("&Go to generation…", QKeySequence("Ctrl+G"), partial(_ask_generation, window))
    for text, keys, direction in (
        ("End of stage", "Shift+Right", 1),
        ("Stage back", "Shift+Left", -1),
    ):
        action = menu.addAction(
            text, QKeySequence(keys), partial(window.workspace.stepper.skip, direction)
        )
        action.setEnabled(False)
        window.workspace.docks["step"].visibilityChanged.connect(action.setEnabled)
    menu.addSeparator()
    menu.addActions([controls.faster, controls.slower])
    menu.addSeparator()
    menu.addAction(window.earlier_runs.undo)
    menu.addMenu(window.earlier_runs)
    return menu


def _view(window: "Window", menu: QMenu) -> QMenu:
    workspace = window.workspace
    for index, title in enumerate(TABS):
        choose = partial(window.time_bar.tabs.setCurrentIndex, index)
        menu.addAction(f"{title} tab", QKeySequence(str(index + 1)), choose)
    menu.addSeparator()
    groups = {OfTrees: QMenu("For &trees", menu), OfRunner: QMenu("For the running &lab", menu)}
    for index, dock in enumerate(workspace.docks.values()):
        if index < _NUMBERED_VIEWS:
            dock.toggleViewAction().setShortcut(QKeySequence(f"Ctrl+{index + 1}"))
        homes = (group for kind, group in groups.items() if isinstance(dock.widget(), kind))
        next(homes, menu).addAction(dock.toggleViewAction())
    for group in groups.values():
        menu.addMenu(group)
    menu.addSeparator()
    menu.addAction("&Enlarge the next view", QKeySequence("E"), workspace.enlarge_next)
    menu.addAction("&Restore layout", QKeySequence("Ctrl+0"), workspace.arrange)
    menu.addAction(window.presenter.action)
    menu.addAction("&Full screen", QKeySequence("F11"), partial(_toggle_full_screen, window))
    menu.addMenu(window.appearance.menu)
    for action in (*menu.actions()[: len(TABS)], *menu.actions()[-3:]):
        action.setProperty("anywhere", True)  # the rest are for the tabs that show a run
    return menu


def _help(window: "Window") -> QMenu:
    about = (
        f"<b>Evolectern {__version__}</b><p>A simulator of genetic algorithms, for classrooms."
        "<p>MIT licence. Made with Qt, pyqtgraph and numpy; set in Inter."
    )
    menu = QMenu("&Help", window)
    menu.addAction("&Manual", QKeySequence("F1"), lambda: _help_window(window).open_manual())
    menu.addAction(
        "&Glossary", QKeySequence("Shift+F1"), lambda: _help_window(window).open_glossary()
    )
    menu.addSeparator()
    menu.addAction(
        "&About Evolectern", lambda: QMessageBox.about(window, "About Evolectern", about)
    )
    return menu


def _help_window(window: "Window") -> "HelpWindow":
    from gui.help.window import HelpWindow

    return window.findChild(HelpWindow) or HelpWindow(window)


def _ask_generation(window: "Window") -> None:
    if frame := window.frame:
        prompt = f"Generation, from 0 to {frame.head.number:,}:"
        now, last = frame.snapshot.number, frame.head.number
        number, agreed = QInputDialog.getInt(window, "Go to", prompt, now, 0, last)
        if agreed:
            window.seek(number)


def _toggle_full_screen(window: "Window") -> None:
    window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)
