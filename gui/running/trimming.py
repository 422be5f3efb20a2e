"""Seeing a run before it is fitted, and dragging its ends."""

from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPen
from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QVBoxLayout, QWidget

from engine.errors import SettingError
from engine.problems.heart_rate import HeartRateFit
from engine.running.recording import Recording
from gui.theme import Mark, Theme
from gui.views.canvas import Canvas
from gui.views.running.base import MEASURED, SPEED, Pulse, draw_readings, shade
from gui.widgets import beside, ok_and_cancel, plain_label

_HANDLE = Mark("Drag to trim", "best", "bar", 15)


@dataclass(frozen=True)
class _Shown:
    recording: Recording
    run: int = 0
    title: str = ""
    caption: str = ""


class Trimmer(Pulse[_Shown]):
    name = "recording"
    title = "Recording"

    dragged = Signal(int, float)  # which end, and to what minute

    def __init__(self, theme: Theme, recording: Recording, ends: tuple[float, float]) -> None:
        super().__init__(theme)
        pen, wide = (QPen(theme.color(_HANDLE.role), width) for width in (4, 7))
        self.handles: list[Any] = []
        for side, minute in enumerate(ends):
            handle = pg.InfiniteLine(minute, movable=True, bounds=(0, recording.minutes))
            for each, use in ((pen, handle.setPen), (wide, handle.setHoverPen)):
                each.setCosmetic(True)
                use(each)
            handle.setCursor(Qt.CursorShape.SizeHorCursor)
            handle.sigDragged.connect(lambda line, side=side: self.dragged.emit(side, line.value()))
            self.handles.append(handle)
        self.display(_Shown(recording))

    def make_graph(self) -> None:
        super().make_graph()
        self.box.setMouseEnabled(False, False)
        self.box.childGroup.setZValue(1)  # above what is painted
        for handle in self.handles:
            self.box.addItem(handle)

    def refresh(self) -> None:
        run = self.frame.recording
        rates = run.readings[1]
        self.frame_axes((0, run.minutes), (rates.min(), rates.max()), run.speed.max(), None)
        self.legend.set_marks([MEASURED, SPEED, _HANDLE], self.theme)

    def draw_scenery(self, canvas: Canvas) -> None:
        self.draw_grid(canvas)
        self.draw_run(canvas, self.frame.recording)
        draw_readings(canvas, MEASURED, *self.frame.recording.readings)

    def draw(self, canvas: Canvas) -> None:
        start, end = sorted(handle.value() for handle in self.handles)
        for outside in ((canvas.x_range[0], start), (end, canvas.x_range[1])):
            shade(canvas, "paper", outside, canvas.y_range, 0.75)


class TrimDialog(QDialog):
    def __init__(
        self, parent: QWidget, theme: Theme, problem: HeartRateFit, remarks: list[str]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("The run")
        self.problem, whole = problem, problem.whole
        ends = (problem.start or 0, min(problem.end or whole.minutes, whole.minutes))
        self.plot = Trimmer(theme, whole, ends)
        self.ends = [
            QDoubleSpinBox(maximum=whole.minutes, value=end, suffix=" min") for end in ends
        ]
        self.verdict = plain_label()
        buttons = ok_and_cancel(self, "Use it")
        self.use = buttons.buttons()[0]
        labels = [plain_label(word) for word in ("From", "to")]
        for label, box in zip(labels, self.ends, strict=True):
            label.setBuddy(box)
            box.valueChanged.connect(self._check)
        self.plot.dragged.connect(lambda side, minute: self.ends[side].setValue(minute))
        privacy = "Only the elapsed time, the speed and the heart rate are kept."
        layout = QVBoxLayout(self)
        layout.addWidget(plain_label(whole.outline(), "heading"))
        layout.addWidget(plain_label(" ".join([*remarks, privacy]), "note", wraps=True))
        layout.addWidget(self.plot, stretch=1)
        fields = (labels[0], self.ends[0], labels[1], self.ends[1])
        layout.addWidget(beside(*fields, self.verdict, buttons, stretching=self.verdict))
        self.resize(900, 560)
        self._check()

    def _check(self) -> None:
        for handle, box in zip(self.plot.handles, self.ends, strict=True):
            handle.setValue(box.value())
        if self.plot.ready:
            self.plot.refresh()
        start, end = sorted(box.value() for box in self.ends)
        trim = {"start": start or None, "end": end if end < self.ends[1].maximum() else None}
        try:
            self.problem = HeartRateFit.model_validate(self.problem.model_dump() | trim)
            text, style = self.problem.run.outline(), "note"
        except SettingError:
            text, style = "That leaves too few readings.", "error"
        self.verdict.setText(f"  {text}")
        self.verdict.setObjectName(style)
        self.verdict.style().polish(self.verdict)
        self.use.setEnabled(style == "note")
