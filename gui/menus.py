"""The menus whose entries come from somewhere else: examples, recent files and earlier runs."""

from functools import partial
from html import escape
from itertools import groupby
from pathlib import Path

from PySide6.QtCore import QSettings, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from engine.files.examples import examples
from engine.timeline import Timeline
from engine.wording import number, shorten

_RECENT_FILES = 8
_GROUPS = {"experiments": "Experiments", "running": "Running lab"}


class ListMenu(QMenu):
    """Entries that each stand for a value, and whose text is only ever text."""

    chosen = Signal(object)

    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(title, parent, toolTipsVisible=True)
        self._entries: list[tuple[object, str, str]] | None = None

    def fill(self, entries: list[tuple[object, str, str]]) -> None:
        """Take a value, a label and a tooltip for each entry."""
        if entries == self._entries:
            return
        self._entries = entries
        self.clear()
        self.setEnabled(bool(entries))
        for value, label, tip in entries:
            action = self.addAction(label.replace("&", "&&"), partial(self.chosen.emit, value))
            action.setToolTip(f"<p>{escape(tip)}</p>")


class ExamplesMenu(ListMenu):
    def __init__(self, parent: QWidget) -> None:
        super().__init__("E&xamples", parent)
        for group, members in groupby(examples().items(), lambda item: item[1].group):
            menu = ListMenu(_GROUPS.get(group, f"More {group}"), self) if group else self
            menu.fill([(name, each.title, each.description) for name, each in members])
            if group:
                menu.chosen.connect(self.chosen)
                self.addMenu(menu)


class EarlierRunsMenu(ListMenu):
    def __init__(self, parent: QWidget) -> None:
        super().__init__("&Earlier runs", parent)
        self._runs: tuple[Timeline, ...] | None = None
        self.undo = QAction("&Bring back the last run", parent)
        self.undo.setShortcut(QKeySequence.StandardKey.Undo)
        self.undo.triggered.connect(lambda: self.actions()[0].trigger())
        self.show_runs(())

    def show_runs(self, runs: tuple[Timeline, ...]) -> None:
        if runs != self._runs:
            self._runs = runs
            self.fill([(run, title, title) for run in runs for title in [_title(run)]])
            self.undo.setEnabled(bool(runs))


def _title(run: Timeline) -> str:
    head, count = run.head, len(run.branches)
    algorithm = head.settings.algorithm_after(head.number)
    changes = algorithm.mutation.changes_per_child(head.setup.genome.length)
    how = f"{algorithm.selection.kind}, {changes:.2g} {algorithm.mutation.outcome}s"
    outcome = f"{number(head.log['best_so_far'][-1])} by generation {head.number:,}"
    return (
        f"{shorten(head.settings.problem.title, 32)}; {algorithm.population:,} individuals, "
        f"{how if algorithm.method == 'ga' else algorithm.method}, seed {head.settings.seed}: "
        f"{outcome if head.number else 'not run'}{f' ({count} branches)' if count > 1 else ''}"
    )


class RecentFilesMenu(ListMenu):
    def __init__(self, parent: QWidget) -> None:
        super().__init__("Open &recent", parent)
        self._show()

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([str(path.resolve()), *self._paths()])
        QSettings().setValue("recent", "\n".join(list(paths)[:_RECENT_FILES]))
        self._show()

    def _paths(self) -> list[str]:
        return str(QSettings().value("recent", "")).splitlines()

    def _show(self) -> None:
        self.fill([(path, str(Path(*Path(path).parts[-2:])), path) for path in self._paths()])
