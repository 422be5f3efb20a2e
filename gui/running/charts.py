"""Each student's error under each way of fitting."""

from typing import ClassVar

import numpy as np

from engine.running.contest import ENTRANTS, Contest
from engine.running.standings import FLAT
from gui.theme import Mark, Shape, series
from gui.views.canvas import Canvas
from gui.views.legend import remark
from gui.views.plot import Plot

_SHAPES: tuple[Shape, ...] = ("cross", "circle", "ring", "block", "diamond")
_FLAT = Mark(FLAT, "terrain", "dashes", 1.5)
_SLOT = 0.13  # of the room for a student
_FAR = 5  # times the worst usual error, past which the flat line or an error is off the chart


class TrainingErrors(Plot[Contest]):
    name = "training-error"
    title = "Training error"
    error: ClassVar[str] = "rmse"

    def refresh(self) -> None:
        heats = self.frame.heats
        self._errors = np.nan_to_num(self.frame.errors(self.error), nan=np.inf, posinf=np.inf)
        self._flat = np.array([heat.flat[self.error] for heat in heats])
        every = np.append(self._errors, self._flat)
        usual = min(np.median(self._errors, axis=0).max(), self._flat.max())
        reach = self._flat.max() if len(heats) == 1 else _FAR * usual
        self._top = max(1.0, every[every <= reach].max(initial=0))
        names = (heat.name.removesuffix(" (synthetic)") for heat in heats)
        self.x_axis.named = dict(enumerate(names))
        size = 11 if len(heats) <= 12 else 7
        self._marks = [
            Mark(who, series(index), shape, size * (1.3 if shape == "diamond" else 0.9))
            for index, (who, shape) in enumerate(zip(ENTRANTS, _SHAPES, strict=True))
        ]
        marks = self._marks + [_FLAT] * bool((self._flat <= self._top).any())
        off = remark(
            "Any above the chart are on its top edge" * bool(self._errors.max() > self._top)
        )
        self.legend.set_marks(marks + off, self.theme)
        span = (-0.6, len(heats) - 0.4)
        self.set_axes("Student", span, "RMSE (bpm)", (0, 1.08 * self._top), self.frame)

    def draw_scenery(self, canvas: Canvas) -> None:
        self.draw_grid(canvas)
        places = np.arange(len(self._flat))
        for place, flat in zip(places, self._flat, strict=True):
            canvas.line(_FLAT, canvas.pixels((place - 0.4, place + 0.4), flat))
        for index, (mark, errors) in enumerate(zip(self._marks, self._errors, strict=True)):
            x = places + _SLOT * (index - 2)
            tips, feet = canvas.pixels(x, errors.clip(max=1.08 * self._top)), canvas.pixels(x, 0)
            canvas.blocks(mark.role, tips - (1, 0), feet + np.array((1, 0)), 0.45)
            canvas.marks(mark, tips)

    def draw(self, canvas: Canvas) -> None:
        """It is all scenery."""


class HeldOutErrors(TrainingErrors):
    name = "held-out-error"
    title = "Held-out error"
    error = "test_error"


CONTEST_CHARTS = (TrainingErrors, HeldOutErrors)
