"""The line under the views: where the run has got to, and the latest news."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine.settings import Settings
from engine.wording import STOP_REASONS, counted, describe_best, listed
from gui.frame import Frame
from gui.theme import Theme, figures, font

_NEWS_MILLISECONDS = 9000
_HEIGHT = 30


class Status(QWidget):
    """Painted by hand, because a label that changes in every frame lays the whole window out."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Status")
        self.progress = self._state = self.news = self._delay = ""
        self._aside: str | None = None  # said in place of the run's progress
        self._zoom = 1.0
        self._was_playing = False
        self._forget = QTimer(self, singleShot=True, interval=_NEWS_MILLISECONDS)
        self._forget.timeout.connect(lambda: self.say(""))

    @property
    def message(self) -> str:
        return self._delay or self.news or (self._state if self._aside is None else "")

    def set_theme(self, theme: Theme) -> None:
        self._zoom = theme.zoom
        self.setFixedHeight(round(_HEIGHT * theme.zoom))

    def show_frame(self, frame: Frame) -> None:
        snapshot, last = frame.snapshot, frame.snapshot.log[-1]
        invalid = f" ({last['invalid']:,} invalid)" if last["invalid"] else ""
        total = f" of {frame.head.number:,}" if frame.is_past else ""
        self.progress = (
            f"Generation {snapshot.number:,}{total}     {describe_best(snapshot, 6, 50)}"
        )
        state = "" if frame.playing else "Space runs it."
        if snapshot.approximate:
            state = (
                "Approximate: the file omits this generation, and this computer rounds otherwise."
            )
        elif frame.is_past:
            state = "A change here starts a branch."
        elif snapshot.stop_reason:
            state = f"{STOP_REASONS[snapshot.stop_reason]} Space goes on."
        if snapshot.approximate or (self._was_playing and snapshot.stop_reason):
            self.news = ""
        self._state = f"{state}    {counted(last['evaluations'], 'evaluation')}{invalid}"
        self._delay, self._was_playing = "", frame.playing
        self.setAccessibleDescription(self.progress)
        self.update()

    def show_instead(self, text: str | None) -> None:
        """Something other than the run; or with None, the run again."""
        self._aside = text
        self.update()

    def show_delay(self, done: float) -> None:
        self._delay = f"Making that generation again… {done:.0%}. End gives up."
        self.update()

    def show_wait(self, seconds: float) -> None:
        self._delay = f"Your code has been running for {seconds:.0f} s. Space stops it."
        self.update()

    def say(self, news: str) -> None:
        self.news = news
        if news:
            self._forget.start()
        self.update()

    def say_deleted(self, title: str) -> None:
        self.say(f"{title} is deleted. {_undo()} brings it back.")

    def paintEvent(self, event: QPaintEvent) -> None:
        middle, is_news = Qt.AlignmentFlag.AlignVCenter, bool(self._delay or self.news)
        with QPainter(self) as painter:
            painter.scale(self._zoom, self._zoom)
            painter.setFont(figures(16, bold=True))
            room = QRect(10, 0, round(self.width() / self._zoom) - 20, _HEIGHT - 2)
            headline = self.progress if self._aside is None else self._aside
            painter.drawText(room, middle, headline)
            room.setLeft(painter.boundingRect(room, middle, headline).right() + 24)
            painter.setFont(font() if is_news else figures())
            if not is_news:
                painter.setPen(self.palette().placeholderText().color())
            text = painter.fontMetrics().elidedText(
                self.message, Qt.TextElideMode.ElideRight, room.width()
            )
            painter.drawText(room, middle | Qt.AlignmentFlag.AlignRight, text)


def _undo() -> str:
    keys = QKeySequence(QKeySequence.StandardKey.Undo)
    return keys.toString(QKeySequence.SequenceFormat.NativeText)


def consequence(frame: Frame, settings: Settings, edits: Mapping[str, Any]) -> str:
    """What an edit does to the run on screen, if that is more than the user can see."""
    old = frame.snapshot.settings
    is_new = "by_hand" in edits or not settings.starts_like(old)
    if "by_hand" not in edits and (is_new or not frame.snapshot.number):
        kept = settings.by_hand.as_dict()
        if dropped := [part for part in old.by_hand.as_dict() if part not in kept]:
            return f"What was given by hand no longer fits, and is now random: {listed(dropped)}."
    if is_new and frame.head.number and not frame.timeline.current.pinned:
        return f"This is a new run. {_undo()} brings back the last one."
    if not is_new and frame.is_past and any(key.startswith("algorithm") for key in edits):
        return f"This is a new branch. {frame.timeline.current.title} stays as it was."
    return ""
