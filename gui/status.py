"""The line under the views: where the run has got to, and the latest news."""

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from engine.snapshot import Snapshot
from engine.wording import STOP_REASONS, describe_best
from gui.theme import figures, font

_NEWS_MILLISECONDS = 9000


class Status(QWidget):
    """Painted by hand, because a label that changes in every frame lays the whole window out."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Status")
        self.setFixedHeight(30)
        self.progress = self._state = self._news = ""
        self._forget = QTimer(self, singleShot=True, interval=_NEWS_MILLISECONDS)
        self._forget.timeout.connect(lambda: self.say(""))

    @property
    def message(self) -> str:
        return self._news or self._state

    def show_run(self, snapshot: Snapshot, playing: bool) -> None:
        last = snapshot.log[-1]
        invalid = f" ({last['invalid']:,} invalid)" if last["invalid"] else ""
        self.progress = f"Generation {snapshot.number:,}     {describe_best(snapshot, 6, 50)}"
        state = "" if playing else "Space runs it."
        if snapshot.stop_reason:
            state, self._news = f"{STOP_REASONS[snapshot.stop_reason]} Space goes on.", ""
        self._state = f"{state}    {last['evaluations']:,} evaluations{invalid}"
        self.setAccessibleDescription(self.progress)
        self.update()

    def say(self, news: str) -> None:
        self._news = news
        if news:
            self._forget.start()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        middle = Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.setFont(figures(16, bold=True))
            room: QRect = self.rect().adjusted(10, 0, -10, -2)
            room.setLeft(painter.boundingRect(room, middle, self.progress).right() + 24)
            painter.drawText(self.rect().adjusted(10, 0, 0, -2), middle, self.progress)
            painter.setFont(font() if self._news else figures())
            if not self._news:
                painter.setPen(self.palette().placeholderText().color())
            text = painter.fontMetrics().elidedText(
                self.message, Qt.TextElideMode.ElideLeft, room.width()
            )
            painter.drawText(room, middle | Qt.AlignmentFlag.AlignRight, text)
