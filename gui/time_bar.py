"""The row above the views: the tabs, the timeline and the branches."""

from functools import partial

from PySide6.QtCore import QLineF, Qt, Signal
from PySide6.QtGui import (
    QActionGroup,
    QIcon,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
)
from PySide6.QtWidgets import QHBoxLayout, QInputDialog, QMenu, QWidget

from engine import limits
from engine.session import Session
from engine.settings.differences import contrast
from engine.timeline import Branch, Timeline
from engine.wording import shorten
from gui.frame import Frame
from gui.theme import LIGHT, branch_role
from gui.widgets import Slider, menu_button, plain_label, tab_bar
from gui.worker import Engine
from gui.workspace import LAYOUTS

TABS = (*(layout.title for layout in LAYOUTS.values()), "Experiment")

_HANDLE = 14


class Scrubber(Slider):
    """A slider over the generations, which jumps to a click and marks each change of settings."""

    sought = Signal(int)

    def __init__(self) -> None:
        super().__init__("Timeline", 0)
        self.setToolTip("Drag to any generation (Left, Right, Home, End)")
        self._marks: list[int] = []

    def show_frame(self, frame: Frame, is_current: bool) -> None:
        head = frame.head
        self._marks = [change.generation for change in head.settings.changes]
        self.setEnabled(head.number > 0)
        self.setMaximum(head.number)
        if is_current and not self.isSliderDown():
            self.setValue(frame.snapshot.number)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            share = (event.position().x() - _HANDLE / 2) / (self.width() - _HANDLE)
            self.setValue(round(share * self.maximum()))
            self.sought.emit(self.value())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QPen(self.palette().placeholderText(), 2))
            middle, pitch = self.height() / 2, (self.width() - _HANDLE) / max(1, self.maximum())
            for x in {
                round(_HANDLE / 2 + at * pitch) for at in self._marks if at <= self.maximum()
            }:
                painter.drawLine(QLineF(x, middle - 6, x, middle + 6))
        super().paintEvent(event)


class BranchMenu(QMenu):
    """The branches to choose from, and what can be done with the current one."""

    deleted = Signal(str)

    def __init__(self, window: QWidget, engine: Engine) -> None:
        super().__init__("&Branches", window)
        self.theme = LIGHT
        self._window, self._engine = window, engine
        self._timeline: Timeline | None = None
        self._choices = QActionGroup(self)
        self._divider = self.addSeparator()
        self.fork = self.addAction("&Branch here", QKeySequence("Ctrl+B"), self._fork)
        self.pin = self.addAction("&Pin for comparison", QKeySequence("Ctrl+K"), self._pin)
        self.pin.setCheckable(True)
        self.rename = self.addAction("&Rename…", QKeySequence("F2"), self._rename)
        self.delete = self.addAction("&Delete", self._delete)
        self.following = self.addAction("&Next branch", QKeySequence("B"), self._follow)
        self.aboutToShow.connect(self._list)

    def show_timeline(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.pin.setChecked(timeline.current.pinned)
        for action in (self.delete, self.following):
            action.setEnabled(len(timeline.branches) > 1)

    def _list(self) -> None:
        for old in self._choices.actions():
            self._choices.removeAction(old)
            self.removeAction(old)
            old.deleteLater()
        for branch in self._timeline.branches if self._timeline else ():
            swatch = QPixmap(12, 12)
            swatch.fill(self.theme.color(branch_role(branch.letter)))
            action = self._choices.addAction(
                QIcon(swatch), self._describe(branch).replace("&", "&&")
            )
            action.setCheckable(True)
            action.setChecked(branch is self._current)
            face = action.font()
            face.setBold(branch is self._current)
            action.setFont(face)
            action.triggered.connect(partial(self._switch, branch))
            self.insertAction(self._divider, action)

    def _describe(self, branch: Branch) -> str:
        assert self._timeline
        settings, comparable = branch.snapshot.settings, self._timeline.comparable()
        about = settings.problem.title
        if branch in comparable:
            about = contrast(comparable[0].snapshot.settings, settings)
        parts = (branch.title + (", pinned" if branch.pinned else ""), shorten(about, 70))
        return ": ".join(filter(None, parts))

    @property
    def _current(self) -> Branch:
        assert self._timeline
        return self._timeline.current

    def _switch(self, branch: Branch) -> None:
        self._engine.ask(partial(Session.switch, serial=branch.serial))

    def _follow(self) -> None:
        assert self._timeline
        branches = self._timeline.branches
        self._switch(branches[(branches.index(self._current) + 1) % len(branches)])

    def _fork(self) -> None:
        self._engine.ask(Session.fork)

    def _pin(self) -> None:
        action = partial(Session.pin, serial=self._current.serial, pinned=self.pin.isChecked())
        self._engine.ask(action, pausing=False)

    def _rename(self) -> None:
        branch = self._current
        prompt = f"Name, in up to {limits.NAME_CHARACTERS} characters:"
        name, agreed = QInputDialog.getText(self._window, "Rename", prompt, text=branch.name)
        if agreed:
            self._engine.ask(
                partial(Session.rename, serial=branch.serial, name=name), pausing=False
            )

    def _delete(self) -> None:
        self._engine.ask(partial(Session.delete, serial=self._current.serial))
        self.deleted.emit(self._current.title)


class TimeBar(QWidget):
    def __init__(self, branches: BranchMenu) -> None:
        super().__init__()
        self.tabs = tab_bar("Workspaces", TABS, "tabs")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for index in range(len(TABS)):
            self.tabs.setTabToolTip(index, f"Key {index + 1}")
        self.scrubber = Scrubber()
        self.scrubber.setMinimumHeight(20)
        self._button = menu_button("", branches, "Branches")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 4)
        row.addWidget(self.tabs)
        row.addSpacing(14)
        self.timeline = QWidget()
        inner = QHBoxLayout(self.timeline)
        inner.setContentsMargins(0, 0, 0, 0)
        inner.addWidget(plain_label("Timeline", "note"))
        inner.addWidget(self.scrubber, stretch=1)
        inner.addWidget(self._button)
        row.addWidget(self.timeline, stretch=1)
        row.addStretch()

    def show_frame(self, frame: Frame, is_current: bool) -> None:
        self.scrubber.show_frame(frame, is_current)
        branch, count = frame.timeline.current, len(frame.timeline.branches)
        text = shorten(branch.title, 22) + (", pinned" if branch.pinned else "")
        text = text.replace("&", "&&") + (f" · {count} in all" if count > 1 else "")
        if text != self._button.text():
            self._button.setText(text)
