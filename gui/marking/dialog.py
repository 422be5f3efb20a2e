"""Choosing hand-ins, checking them in the background, and looking into one."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QPlainTextEdit,
    QProgressBar,
    QSplitter,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from engine.marking.duplicates import Duplicates, duplicates
from engine.marking.gathering import HandIn, Pile, gather
from engine.marking.marker import Mark, Marker
from engine.marking.table import legible, passed_over, tally, write_marks
from engine.problems.child import stop_children
from engine.progress import Progress, part
from engine.trust import is_trusted
from engine.wording import shorten
from gui.export.saver import Saver, last_folder
from gui.marking.table import MarksView
from gui.panels.trust import ask_trust
from gui.task import STEPS, Task
from gui.widgets import beside, outlined, plain_label, reachable

if TYPE_CHECKING:
    from gui.window import Window

_INVITATION = (
    "Drop a folder or a zip of hand-ins here, or choose one above.\n"
    "Every saved run, experiment and report in it is checked, and compared with the others."
)
_PATIENCE = 1000  # ms
_UNTRUSTED = "it has Python code, which runs only if you read it and agree"


class MarkingDialog(QDialog):
    opened = Signal(str)  # the path of an .evo file, which lasts as long as the dialog
    _gathered = Signal(object, object)  # a task, and its pile
    _marked = Signal(object, object)  # a task, and a mark
    _ended = Signal(object)  # a task, which may be deleted before its own `finished` is heard

    def __init__(self, window: "Window") -> None:
        super().__init__(window, Qt.WindowType.Window)
        self.setWindowTitle("Mark hand-ins")
        self.setAcceptDrops(True)
        self.task: Task | None = None
        self._appearance, self._marker, self._pile = window.appearance, Marker(), Pile()
        self._marks: dict[HandIn, Mark] = {}
        self._rows: list[Duplicates] = []
        self._stopped: set[HandIn] = set()
        self._store = store = TemporaryDirectory(prefix="evolectern-", ignore_cleanup_errors=True)
        self.destroyed.connect(lambda: store.cleanup())
        self._saver = Saver(self)
        self.table, self.news = MarksView(), plain_label(wraps=True)
        self.reason, self.settings = _pane("Reason"), _pane("Full settings")
        self.bar = QProgressBar(maximum=STEPS, textVisible=False)
        self._ticker = QTimer(self, interval=100)
        self.folder = _button("Choose a folder…", "With a folder for each student, or loose files")
        self.zip = _button("Choose a zip…", "As it was downloaded; or single hand-ins")
        self.stopper = _button("Stop", "Keep the rows that are done")
        self.resumer = _button("Check the rest", "Go on from where it was stopped")
        self.save = _button("Save as CSV…", "The table, with every reason and nothing shortened")
        self.read = _button("Read its code…", "It is checked only if you then agree to run it")
        self.opener = _button("Open", "Show it in the main window (double-click)")
        self._lay_out()
        self._wire()
        self._show()

    def _lay_out(self) -> None:
        invitation = plain_label(_INVITATION, "excuse")
        invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._title = plain_label(name="heading")
        self._title.setMinimumWidth(1)  # a long name must not widen the window
        details = QVBoxLayout(below := QWidget())
        details.setContentsMargins(0, 0, 0, 0)
        details.addWidget(beside(self._title, self.read, self.opener, stretching=self._title))
        details.addWidget(panes := QSplitter(childrenCollapsible=False), stretch=1)
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._pages = QStackedWidget()
        for holder, held in (
            (panes, (self.reason, self.settings)),
            (splitter, (self.table, below)),
            (self._pages, (invitation, splitter)),
        ):
            for widget in held:
                holder.addWidget(widget)
        splitter.setSizes([6400, 3600])
        panes.setSizes([5000, 5000])
        self.bar.setFixedWidth(220)
        top = (self.folder, self.zip, gap := QWidget(), self.bar, self.stopper, self.resumer)
        layout = QVBoxLayout(self)
        layout.addWidget(beside(*top, self.save, stretching=gap))
        layout.addWidget(self.news)
        layout.addWidget(self._pages, stretch=1)
        self.resize(1220, 630)
        self.move(self.screen().availableGeometry().center() - self.rect().center())

    def _wire(self) -> None:
        self.folder.clicked.connect(self._ask_folder)
        self.zip.clicked.connect(self._ask_files)
        self.stopper.clicked.connect(self.stop)
        self.resumer.clicked.connect(self._check_the_rest)
        self.save.clicked.connect(self._save)
        self.read.clicked.connect(self._ask_trust)
        self.opener.clicked.connect(self._open)
        self.table.chosen.connect(self._open)
        self.table.selectionModel().selectionChanged.connect(self._show_selected)
        self._gathered.connect(self._on_gathered)
        self._marked.connect(self._on_marked)
        self._ended.connect(self._on_ended)
        self._ticker.timeout.connect(self._show_progress)
        self._appearance.changed.connect(self._show)
        for told in (self._saver.said, self._saver.failed):
            told.connect(self.news.setText)

    def mark(self, paths: Sequence[str | Path]) -> None:
        """Folders, zips or single files, in place of those that are shown."""
        store = Path(mkdtemp(dir=self._store.name))  # the earlier ones may still be open

        def find(task: Task) -> list[HandIn]:
            pile = gather([Path(path) for path in paths], store)
            self._gathered.emit(task, pile)
            return pile.hand_ins

        self._pile, self._marks = Pile(), {}
        self._start(find)

    def stop(self) -> None:
        if self.task:
            self.task.requestInterruption()
            # A student's code may never return. The timer goes with the task, if that ends.
            insist = QTimer(self.task, interval=_PATIENCE)
            insist.timeout.connect(stop_children)
            insist.start()

    def reject(self) -> None:
        self.stop()
        super().reject()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.mark([url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()])

    def _ask_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Hand-ins", last_folder()):
            self.mark([folder])

    def _save(self) -> None:
        marks = list(self._marks.values())
        self._saver.save_as("marks.csv", lambda path, _: write_marks(marks, path))

    def _ask_files(self) -> None:
        kinds = "Hand-ins (*.zip *.evo *.html *.htm);;All files (*)"
        if paths := QFileDialog.getOpenFileNames(self, "Hand-ins", last_folder(), kinds)[0]:
            self.mark(paths)

    def _ask_trust(self) -> None:
        if (row := self._selected()) and (code := row.mark.untrusted) and ask_trust(self, *code):
            self._check_the_rest()

    def _open(self) -> None:
        if (row := self._selected()) and row.mark.summary.kind:
            self.opened.emit(str(row.mark.hand_in.path))

    def _unchecked(self) -> list[HandIn]:
        """Those whose code has now been agreed to, and then those that were never reached."""
        marks = self._marks.values()
        agreed = [x.hand_in for x in marks if x.untrusted and is_trusted(x.untrusted[1])]
        rest = [each for each in self._pile.hand_ins if each not in self._marks]
        # One that was stopped may never end, and must not hold up the others again.
        return sorted(agreed + rest, key=self._stopped.__contains__)

    def _check_the_rest(self) -> None:
        hand_ins = self._unchecked()
        self._start(lambda _: hand_ins)

    def _start(self, find: Callable[[Task], list[HandIn]]) -> None:
        def work(progress: Progress) -> None:
            try:
                hand_ins = find(task)
                for place, hand_in in enumerate(hand_ins):
                    share = part(progress, place / len(hand_ins), 1 / len(hand_ins))
                    share(0)
                    self._marked.emit(task, self._marker.mark(hand_in, share))
            finally:
                self._ended.emit(task)

        self.stop()
        self.task = task = Task(self, work)
        self._show()
        task.start()

    def _on_gathered(self, task: Task, pile: Pile) -> None:
        if task is self.task:
            self._pile = pile
            self._show()

    def _on_marked(self, task: Task, mark: Mark) -> None:
        if task is self.task:
            self._marks[mark.hand_in] = mark
            if len(self._marks) == 1:  # the others are shown at the next tick, many at a time
                self._show()
                self.table.selectRow(0)
                self.table.setFocus()

    def _on_ended(self, task: Task) -> None:
        if task is self.task:
            self.task = None
            self._stopped.update(self._unchecked()[:1])
            self._show()

    def _show_progress(self) -> None:
        self.bar.setValue(int(STEPS * self.task.done) if self.task else 0)
        if [row.mark for row in self._rows] != list(self._marks.values()):
            self._show()

    def _show(self) -> None:
        self._rows = duplicates(list(self._marks.values()))
        self.table.show_rows(self._rows, self._appearance.theme)
        waiting, is_busy = self._unchecked(), self.task is not None
        self._pages.setCurrentIndex(int(is_busy or bool(self._rows)))
        self.bar.setVisible(is_busy)
        self.stopper.setVisible(is_busy)
        self.resumer.setVisible(bool(waiting) and not is_busy)
        self.save.setEnabled(bool(self._rows) and not is_busy)
        self.news.setText(self._news(waiting))
        self.news.setVisible(bool(self.news.text()))
        (self._ticker.start if is_busy else self._ticker.stop)()
        self._show_progress()
        self._show_selected()

    def _news(self, waiting: list[HandIn]) -> str:
        total = len(self._pile.hand_ins)
        if self.task and waiting:
            name = shorten(legible(waiting[0].name), 100)
            return f"Checking {total - len(waiting) + 1:,} of {total:,}: {name}"
        if self.task and not total:
            return "Looking for hand-ins…"
        stopped = f"Stopped, with {len(waiting):,} of {total:,} unchecked." if waiting else ""
        others = shorten(passed_over(self._pile.others), 200)
        return " ".join(filter(None, (stopped, tally(self._rows) if self._rows else "", others)))

    def _selected(self) -> Duplicates | None:
        place = self.table.selected
        return self._rows[place] if place is not None and place < len(self._rows) else None

    def _show_selected(self) -> None:
        row = self._selected()
        self._title.setText(legible(row.mark.hand_in.name) if row else "")
        self.read.setVisible(bool(row and row.mark.untrusted))
        self.opener.setEnabled(bool(row and row.mark.summary.kind))
        _fill(self.reason, _reasons(row) if row else [])
        _fill(self.settings, row.mark.summary.in_full if row else [])


def _reasons(row: Duplicates) -> list[str]:
    verdict, reason = row.mark.finding
    lines = [f"{str(verdict).capitalize()}: {_UNTRUSTED if row.mark.untrusted else reason}."]
    for more in filter(None, (row.in_words(), row.mark.summary.settings)):
        lines += ["", more]
    return lines


def _fill(pane: QPlainTextEdit, lines: Sequence[str]) -> None:
    """Only with other text, so that a new row does not scroll it back."""
    if (text := "\n".join(map(legible, lines))) != pane.toPlainText():
        pane.setPlainText(text)


def _pane(name: str) -> QPlainTextEdit:
    pane = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    pane.setAccessibleName(name)
    pane.setFrameShape(pane.Shape.NoFrame)
    pane.setAcceptDrops(False)
    return pane


def _button(text: str, tip: str) -> QToolButton:
    return reachable(outlined(text, tip))
